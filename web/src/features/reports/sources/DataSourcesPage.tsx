import { Tag } from 'antd';
import { useCan } from '../../../api/auth';
import type { Row } from '../../../api/rows';
import { ResourceList } from '../../../resource/ResourceList';
import { useShow } from '../../../ui/overlays';
import { SOURCES } from '../api';
import { TestButton, TestDialog } from './ConnectionTest';

export default function DataSourcesPage() {
  const show = useShow();
  const canTest = useCan(`${SOURCES}:test`);
  const test = (source: Row) => ({
    title: '测试连接',
    onClick: () => show(<TestDialog source={source} />),
  });
  return (
    <ResourceList
      base={SOURCES}
      renderers={{
        hasPassword: ({ hasPassword }) =>
          hasPassword ? '已保存' : <Tag color="warning">未设置，不能使用</Tag>,
      }}
      rowActions={(source) => (canTest ? [test(source)] : [])}
      formExtra={(edited) => canTest && <TestButton id={edited?.id} />}
    />
  );
}
