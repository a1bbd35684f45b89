import { Table, Tag } from 'antd';
import { useSearchParams } from 'react-router';
import { useCan, useMe } from '../../api/auth';
import { Exhibit } from './Exhibit';

function Verdict({ action }: { action: string }) {
  return useCan(action) ? <Tag color="green">显示</Tag> : <Tag>不显示</Tag>;
}

export function Buttons() {
  const keyword = useSearchParams()[0].get('keyword') ?? '';
  const found = useMe().permissions.allAuth.filter(({ action, describe }) =>
    `${describe} ${action}`.includes(keyword),
  );
  return (
    <Exhibit title="哪些按钮对我显示" names="useCan">
      <Table
        size="middle"
        rowKey="action"
        dataSource={found}
        pagination={{ hideOnSinglePage: true, showSizeChanger: false, responsive: true }}
        locale={{ emptyText: '没有匹配的权限' }}
        columns={[
          { title: '按钮或页面', dataIndex: 'describe' },
          {
            title: '权限标识',
            render: (_, { action }) => <code style={{ overflowWrap: 'anywhere' }}>{action}</code>,
          },
          { title: '对我', width: 88, render: (_, { action }) => <Verdict action={action} /> },
        ]}
      />
    </Exhibit>
  );
}
