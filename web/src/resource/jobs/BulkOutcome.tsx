import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Checkbox, Flex, Table, Tag } from 'antd';
import { useState } from 'react';
import { jobItemsQuery } from '../../api/jobs';
import type { BulkResult, JobItem } from '../../api/types';
import { Figures } from '../../ui/Figures';
import { Loaded } from '../../ui/Loaded';

const PAGE_SIZE = 8;

export function BulkOutcome({ jobId, result }: { jobId: string; result: BulkResult }) {
  const [view, setView] = useState({ failedOnly: result.errorCount > 0, pageNo: 1 });
  const items = useQuery({
    ...jobItemsQuery({ id: jobId, pageSize: PAGE_SIZE, ...view }),
    placeholderData: keepPreviousData,
  });

  return (
    <Flex vertical gap={12}>
      <Figures
        label="执行结果"
        figures={[
          { label: '成功', count: result.successCount, tone: 'good' },
          { label: '失败', count: result.errorCount, tone: 'bad' },
        ]}
      />
      {result.errorCount > 0 && (
        <Checkbox
          checked={view.failedOnly}
          onChange={(event) => setView({ failedOnly: event.target.checked, pageNo: 1 })}
        >
          只看失败的记录
        </Checkbox>
      )}
      <Loaded query={items}>
        {({ records, total }) => (
          <Table<JobItem>
            size="small"
            rowKey="rowId"
            dataSource={records}
            columns={[
              { title: '记录', dataIndex: 'label' },
              {
                title: '结果',
                width: 80,
                render: (_, { ok }) => (
                  <Tag color={ok ? 'green' : 'red'}>{ok ? '成功' : '失败'}</Tag>
                ),
              },
              { title: '原因', dataIndex: 'message' },
            ]}
            pagination={{
              total,
              current: view.pageNo,
              pageSize: PAGE_SIZE,
              hideOnSinglePage: true,
              showSizeChanger: false,
              onChange: (pageNo) => setView({ ...view, pageNo }),
            }}
          />
        )}
      </Loaded>
    </Flex>
  );
}
