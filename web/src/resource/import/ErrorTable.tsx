import { Table, Typography } from 'antd';
import type { ImportReport } from '../../api/types';
import { reportTable } from './report';

export function ErrorTable({ report: { errors, errorCount } }: { report: ImportReport }) {
  // A row may have several errors.
  const listedRows = new Set(errors.map(({ row }) => row)).size;
  return (
    <Table
      {...reportTable(listedRows, errorCount)}
      dataSource={errors.map((error, key) => ({ key, ...error }))}
      columns={[
        { title: '行号', dataIndex: 'row', width: 72 },
        { title: '列', dataIndex: 'column' },
        {
          title: '填写的内容',
          render: (_, { value }) => (
            <Typography.Text
              ellipsis
              type={value ? 'danger' : 'secondary'}
              title={value ?? undefined}
              style={{ maxWidth: '16em' }}
            >
              {value || '（空）'}
            </Typography.Text>
          ),
        },
        {
          title: '原因',
          render: (_, { message }) => <div style={{ maxWidth: '32em' }}>{message}</div>,
        },
      ]}
    />
  );
}
