import { WarningOutlined } from '@ant-design/icons';
import type { UseQueryResult } from '@tanstack/react-query';
import { Button } from 'antd';
import { Placeholder } from './Placeholder';

export function LoadFailed({ query }: { query: UseQueryResult }) {
  return (
    <div role="alert">
      <Placeholder icon={<WarningOutlined />} title="加载失败" hint={query.error?.message}>
        <Button loading={query.isFetching} onClick={() => query.refetch()}>
          重试
        </Button>
      </Placeholder>
    </div>
  );
}
