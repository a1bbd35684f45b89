import { CompassOutlined, LockOutlined } from '@ant-design/icons';
import { Button } from 'antd';
import { useNavigate } from 'react-router';
import { HOME_PATH } from '../api/menu';
import { Placeholder } from '../ui/Placeholder';

export const DEAD_ENDS = {
  forbidden: {
    icon: <LockOutlined />,
    title: '403 无权访问',
    hint: '您没有查看这个页面的权限。如有需要，请联系管理员。',
  },
  notFound: {
    icon: <CompassOutlined />,
    title: '404 页面不存在',
    hint: '地址可能有误，或者页面已被移除。',
  },
};

export function DeadEnd({ kind }: { kind: keyof typeof DEAD_ENDS }) {
  const navigate = useNavigate();
  return (
    <div style={{ paddingTop: '12vh' }}>
      <Placeholder {...DEAD_ENDS[kind]}>
        <Button type="primary" onClick={() => navigate(HOME_PATH)}>
          返回首页
        </Button>
      </Placeholder>
    </div>
  );
}
