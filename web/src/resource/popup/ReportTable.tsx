import type { UseQueryResult } from '@tanstack/react-query';
import { Table, type TableColumnType, type TableProps } from 'antd';
import { useMemo, useState } from 'react';
import type { Values } from '../../api/rows';
import { Ellipsis } from '../../ui/Ellipsis';
import { formatCount } from '../../ui/format';
import { LoadFailed } from '../../ui/LoadFailed';
import { withThousands } from '../../ui/thousands';
import { useDevice } from '../../ui/useDevice';
import { isBlank } from '../fields/values';
import styles from '../list/ListTable.module.css';
import type { ListState } from '../list/listState';
import type { ReportLayout, ReportPage } from './api';
import { createRowKeys, type KeyedRow } from './rowKeys';

interface Props extends Pick<TableProps<KeyedRow>, 'rowSelection' | 'onRow' | 'size'> {
  layout: ReportLayout;
  rows: UseQueryResult<ReportPage>;
  state: ListState;
  pageSizes: number[];
  onChange: (state: ListState) => void;
}

type Column = ReportLayout['columns'][number];

function textOf({ dataIndex, customRender, kind }: Column, row: Values, layout: ReportLayout) {
  const value = row[dataIndex];
  if (isBlank(value)) return '—';
  const choices = customRender ? layout.dictOptions[customRender] : undefined;
  if (choices) {
    return String(value)
      .split(',')
      .map((piece) => choices.find((choice) => choice.value === piece)?.text ?? piece)
      .join('、');
  }
  if (kind === 'money') return withThousands(String(value)).replace(/^-?/, '$&¥');
  return kind === 'number' ? withThousands(String(value)) : String(value);
}

/** A page of a report, with its sorting and paging. */
export function ReportTable({ layout, rows, state, pageSizes, onChange, ...props }: Props) {
  const isMobile = useDevice() === 'mobile';
  const [withKeys] = useState(createRowKeys);
  // The rows of an earlier filter must not pass for the answer to one that failed.
  const page = rows.isError ? undefined : rows.data;
  const keyed = useMemo(() => withKeys(page?.records ?? []), [withKeys, page]);
  const { sort, pageNo, pageSize } = state;

  const columns = layout.columns.map((column): TableColumnType<KeyedRow> => {
    const isAmount = !column.customRender && ['number', 'money'].includes(column.kind);
    return {
      key: column.field,
      title: column.title,
      className: isAmount ? styles.number : undefined,
      sorter: true,
      sortOrder: sort?.column === column.field ? `${sort.order}end` : null,
      render: (_, { values }) => {
        const text = textOf(column, values, layout);
        return isAmount ? <div className={styles.cell}>{text}</div> : <Ellipsis text={text} />;
      },
    };
  });

  return (
    <Table<KeyedRow>
      className={styles.table}
      size="middle"
      columns={columns}
      dataSource={keyed}
      loading={{ spinning: rows.isFetching, delay: 150 }}
      showSorterTooltip={false}
      scroll={{ x: 'max-content' }}
      tableLayout="auto"
      locale={rows.isError ? { emptyText: <LoadFailed query={rows} /> } : undefined}
      pagination={{
        current: pageNo,
        pageSize,
        total: page?.total ?? 0,
        size: 'middle',
        simple: isMobile,
        pageSizeOptions: pageSizes,
        showSizeChanger: !isMobile,
        showQuickJumper: !isMobile,
        showTotal: (total) => `共 ${formatCount(total)} 条`,
      }}
      onChange={(paging, _filters, sorter, { action }) => {
        const { columnKey, order } = [sorter].flat()[0] ?? {};
        const sameSize = paging.pageSize === pageSize;
        onChange({
          filter: state.filter,
          sort: order
            ? { column: String(columnKey), order: order === 'ascend' ? 'asc' : 'desc' }
            : undefined,
          pageNo: action === 'paginate' && sameSize ? (paging.current ?? 1) : 1,
          pageSize: paging.pageSize ?? pageSize,
        });
      }}
      {...props}
    />
  );
}
