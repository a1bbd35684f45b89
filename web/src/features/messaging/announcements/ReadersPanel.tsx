import { TeamOutlined } from '@ant-design/icons';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Flex, Segmented, Table, Tag } from 'antd';
import { useState } from 'react';
import type { Row } from '../../../api/rows';
import { Loaded } from '../../../ui/Loaded';
import { Panel } from '../../../ui/Panel';
import { Placeholder } from '../../../ui/Placeholder';
import { type Reader, readersQuery } from './api';

const READ = '1';
const UNREAD = '0';

export function ReadersPanel({ announcement }: { announcement: Row }) {
  const id = String(announcement.id);
  const [view, setView] = useState({ readFlag: '', pageNo: 1 });
  const readers = useQuery({ ...readersQuery({ id, ...view }), placeholderData: keepPreviousData });
  const read = useQuery(readersQuery({ id, readFlag: READ, pageNo: 1 }));
  const unread = useQuery(readersQuery({ id, readFlag: UNREAD, pageNo: 1 }));
  const nobody = view.readFlag === UNREAD ? '所有人都读过了' : '还没有人读过';

  return (
    <Panel title={`「${announcement.titile}」的阅读情况`}>
      <Flex vertical gap={16}>
        <Segmented
          block
          aria-label="阅读状态"
          options={[
            { value: '', label: '全部' },
            { value: READ, label: `已读 ${read.data?.total ?? ''}` },
            { value: UNREAD, label: `未读 ${unread.data?.total ?? ''}` },
          ]}
          value={view.readFlag}
          onChange={(readFlag) => setView({ readFlag, pageNo: 1 })}
        />
        <Loaded query={readers}>
          {({ records, total, size }) => (
            <Table<Reader>
              size="middle"
              rowKey="userId"
              dataSource={records}
              pagination={{
                total,
                current: view.pageNo,
                pageSize: size,
                hideOnSinglePage: true,
                showSizeChanger: false,
                onChange: (pageNo) => setView({ ...view, pageNo }),
              }}
              locale={{ emptyText: <Placeholder icon={<TeamOutlined />} title={nobody} /> }}
              columns={[
                { title: '姓名', dataIndex: 'realname' },
                { title: '账号', dataIndex: 'username' },
                { title: '阅读时间', render: (_, { readTime }) => readTime ?? <Tag>未读</Tag> },
              ]}
            />
          )}
        </Loaded>
      </Flex>
    </Panel>
  );
}
