import { Flex, Table, Tabs, Typography } from 'antd';
import type { ImportPlan } from '../../api/resource';
import type { Values } from '../../api/rows';
import type { ImportReport, ResourceDescription } from '../../api/types';
import { Figures } from '../../ui/Figures';
import { ChangeList } from '../fields/ChangeList';
import { FieldValue } from '../fields/FieldValue';
import { ErrorTable } from './ErrorTable';
import { Notes } from './Notes';
import { figuresOf, reportTable } from './report';
import { Summary } from './Summary';

interface Props {
  resource: ResourceDescription;
  report: ImportReport;
  mode: ImportPlan['mode'];
  /** The names of the table's fields; by default, those that a sheet can give. */
  shown?: string[];
}

/** What an import would do: its errors first, since those need a decision. */
export function Preview({ resource, report, mode, shown }: Props) {
  const fields =
    shown?.flatMap((name) => resource.fields.filter((field) => field.name === name)) ??
    resource.fields.filter((field) => field.importable && field.readable);
  const changes = (
    <Table
      {...reportTable(report.changes.length, report.updateCount)}
      rowKey="row"
      dataSource={report.changes}
      columns={[
        { title: '行号', dataIndex: 'row', width: 72 },
        { title: fields.find(({ name }) => name === resource.keyField)?.label, dataIndex: 'key' },
        { title: '变更', render: (_, change) => <ChangeList changes={change.fields} /> },
      ]}
    />
  );
  const rows = (
    <Table<{ key: number; row: Values }>
      {...reportTable(
        report.rows.length,
        mode === 'upsert' ? report.successCount : report.createCount,
      )}
      dataSource={report.rows.map((row, key) => ({ key, row }))}
      columns={fields.map((field) => ({
        key: field.name,
        title: field.label,
        render: (_, { row }) => (
          <Typography.Text ellipsis style={{ maxWidth: '20em' }}>
            <FieldValue field={field} row={row} />
          </Typography.Text>
        ),
      }))}
    />
  );
  const tabs = [
    {
      key: 'errors',
      label: '有问题的行',
      children: <ErrorTable report={report} />,
      size: report.errors.length,
    },
    { key: 'changes', label: '将更新的内容', children: changes, size: report.changes.length },
    { key: 'rows', label: '数据预览', children: rows, size: report.rows.length },
  ].flatMap(({ size, ...tab }) => (size > 0 ? [tab] : []));

  return (
    <Flex vertical gap={8}>
      <Figures label="预览统计" figures={figuresOf(report, '将', mode === 'upsert')} />
      <Summary report={report} />
      <Notes notes={report.notes} />
      {tabs.length > 0 && (
        <Tabs key={tabs.map(({ key }) => key).join()} size="small" items={tabs} />
      )}
    </Flex>
  );
}
