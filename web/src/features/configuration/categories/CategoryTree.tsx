import { useQueries } from '@tanstack/react-query';
import { Table } from 'antd';
import { client } from '../../../api/client';
import { CATEGORIES } from '../../../api/dictionaries';
import type { Row } from '../../../api/rows';
import type { ResourceDescription } from '../../../api/types';
import { ActionButtons } from '../../../resource/ActionButtons';
import type { FormExtensions } from '../../../resource/extensions';
import { AddDialog } from '../../../resource/form/AddDialog';
import { useRowActions } from '../../../resource/useRowActions';
import { Loaded } from '../../../ui/Loaded';
import { useShow } from '../../../ui/overlays';
import { useDevice } from '../../../ui/useDevice';
import { usePagedRows } from '../usePagedRows';

interface Props {
  resource: ResourceDescription;
  form: FormExtensions;
  expanded: string[];
  onExpand: (ids: string[]) => void;
  onAdded: (row: Row) => void;
}

const PAGE_SIZE = 50;

/** The roots a page at a time, and each level as it is opened. */
export function CategoryTree({ resource, form, expanded, onExpand, onAdded }: Props) {
  const show = useShow();
  const isMobile = useDevice() === 'mobile';
  const { page: roots, pagination } = usePagedRows(CATEGORIES, 'rootList', {
    column: 'id',
    pageSize: PAGE_SIZE,
  });
  const levels = useQueries({
    queries: expanded.map((pid) => ({
      queryKey: [CATEGORIES, 'childList', pid],
      queryFn: () => client.get<Row[]>(`${CATEGORIES}/childList`, { pid }),
    })),
  });

  const addUnder = ({ id }: Row) =>
    show(<AddDialog resource={resource} form={form} preset={{ pid: id }} onAdded={onAdded} />);
  const actionsOf = useRowActions(resource, {
    form,
    rowActions: (row) =>
      resource.verbs.includes('add') ? [{ title: '添加下级', onClick: () => addUnder(row) }] : [],
  });

  // Just after a move, two levels may both hold a row. It is shown once.
  const shown = new Set<Row['id']>();
  const nest = (rows: Row[] = []): Row[] =>
    rows
      .filter(({ id }) => !shown.has(id) && shown.add(id))
      .map((row) => {
        const level = levels[expanded.indexOf(String(row.id))];
        return row.hasChild === '1' ? { ...row, children: nest(level?.data) } : row;
      });
  const tree = nest(roots.data?.records);

  return (
    <Loaded query={roots}>
      {() => (
        <Table<Row>
          size="middle"
          rowKey="id"
          dataSource={tree}
          scroll={{ x: 'max-content' }}
          styles={{ header: { cell: { whiteSpace: 'nowrap' } } }}
          expandable={{
            indentSize: 22,
            expandedRowKeys: expanded,
            onExpandedRowsChange: (keys) => onExpand(keys.map(String)),
          }}
          pagination={pagination}
          columns={[
            { title: '分类名称', dataIndex: 'name' },
            { title: '分类编码', dataIndex: 'code' },
            {
              title: '操作',
              fixed: 'end',
              width: 1,
              render: (_, row) => (
                <ActionButtons actions={actionsOf(row)} room={isMobile ? 1 : 3} />
              ),
            },
          ]}
        />
      )}
    </Loaded>
  );
}
