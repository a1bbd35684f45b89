import { Table, type TableColumnType, Tag } from 'antd';
import type { Row } from '../../../api/rows';
import type { ResourceDescription } from '../../../api/types';
import { ActionButtons } from '../../../resource/ActionButtons';
import { FieldValue } from '../../../resource/fields/FieldValue';
import { useRowActions } from '../../../resource/useRowActions';
import { Loaded } from '../../../ui/Loaded';
import { useDevice } from '../../../ui/useDevice';
import { usePagedRows } from '../usePagedRows';

const PAGE_SIZE = 20;
const PLAIN_COLUMNS = ['itemValue', 'sortOrder', 'status', 'description'];

/** The resource with fewer fields, for a form that must not ask for them. */
export function without(resource: ResourceDescription, names: string[]): ResourceDescription {
  return { ...resource, fields: resource.fields.filter(({ name }) => !names.includes(name)) };
}

export function ItemTable({
  resource,
  dictionary,
}: {
  resource: ResourceDescription;
  dictionary: Row;
}) {
  const isMobile = useDevice() === 'mobile';
  const { page, pagination } = usePagedRows(resource.base, 'list', {
    dictId: dictionary.id,
    column: 'sortOrder',
    pageSize: PAGE_SIZE,
  });
  const fixed = dictionary.extensible ? ['itemValue'] : ['itemValue', 'status'];
  const builtInActions = useRowActions(without(resource, fixed), {});
  const ownActions = useRowActions(resource, {});

  const columns: TableColumnType<Row>[] = [
    {
      title: '名称',
      render: (_, { itemText, color }) =>
        color ? <Tag color={String(color)}>{String(itemText)}</Tag> : String(itemText),
    },
    ...resource.fields
      .filter(({ name }) => PLAIN_COLUMNS.includes(name))
      .map((field) => ({
        title: field.label,
        render: (_: unknown, row: Row) => <FieldValue field={field} row={row} />,
      })),
    {
      title: '操作',
      fixed: 'end',
      width: 1,
      render: (_, row) => (
        <ActionButtons
          actions={(row.builtin ? builtInActions : ownActions)(row)}
          room={isMobile ? 1 : 3}
        />
      ),
    },
  ];

  return (
    <Loaded query={page}>
      {({ records }) => (
        <Table<Row>
          size="middle"
          rowKey="id"
          columns={columns}
          dataSource={records}
          scroll={{ x: 'max-content' }}
          styles={{ header: { cell: { whiteSpace: 'nowrap' } } }}
          locale={{ emptyText: '还没有字典项' }}
          pagination={pagination}
        />
      )}
    </Loaded>
  );
}
