import { QuestionCircleOutlined } from '@ant-design/icons';
import type { MenuNode } from '../api/types';
import { Placeholder } from '../ui/Placeholder';

export function MissingPage({ node }: { node: MenuNode }) {
  return (
    <Placeholder
      icon={<QuestionCircleOutlined />}
      title="找不到这个页面的程序"
      hint={`菜单指向的组件「${node.component}」不存在，请联系管理员。（MODULE_NOT_FOUND）`}
    />
  );
}
