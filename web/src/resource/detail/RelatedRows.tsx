import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Table } from 'antd';
import { useState } from 'react';
import { Link } from 'react-router';
import { resourceApi } from '../../api/resource';
import type { Filter, Row } from '../../api/rows';
import type { ResourceDescription } from '../../api/types';
import { formatCount } from '../../ui/format';
import { Loaded } from '../../ui/Loaded';
import { FieldValue } from '../fields/FieldValue';
import { Reference } from '../fields/Reference';
import { isNumeric, shownFields, titleOf } from '../fields/values';

interface Props {
  base: string;
  /** The page that lists them in full. */
  path: string;
  /** Its fields are the same in every row, and so are not shown. */
  filter: Filter;
  /** How many columns there is room for. */
  room?: number;
  /** The fields to show, in place of the list's first columns. */
  columns?: string[];
}

const PAGE_SIZE = 10;

/** A short list of another resource's rows, inside a detail view. */
export function RelatedRows({ base, path, filter, room = 5, columns }: Props) {
  const api = resourceApi(base);
  const [pageNo, setPageNo] = useState(1);
  const description = useQuery(api.describe());
  const page = useQuery({
    ...api.list({ ...filter, pageNo, pageSize: PAGE_SIZE }),
    placeholderData: keepPreviousData,
  });
  return (
    <Loaded query={description}>
      {(resource) => (
        <Table<Row>
          size="small"
          rowKey="id"
          scroll={{ x: 'max-content' }}
          loading={page.isPending}
          dataSource={page.data?.records}
          locale={{ emptyText: page.error?.message ?? `还没有${resource.noun}` }}
          columns={shownFields(resource)
            .filter(({ name, column }) => columns?.includes(name) ?? (column && !(name in filter)))
            .filter(({ name }, place) => place < room || name === 'status')
            .map((field) => ({
              key: field.name,
              title: field.label,
              align: isNumeric(field) ? 'right' : 'left',
              render: (_, row) =>
                field.name === resource.titleField && !field.href ? (
                  <Reference href={`${path}?open=`} value={row.id}>
                    {titleOf(resource, row)}
                  </Reference>
                ) : (
                  <FieldValue field={field} row={row} />
                ),
            }))}
          pagination={{
            current: pageNo,
            pageSize: PAGE_SIZE,
            total: page.data?.total,
            showSizeChanger: false,
            onChange: setPageNo,
            showTotal: (total) => (
              <Link to={`${path}?${new URLSearchParams(filter)}`}>
                在列表中查看 {formatCount(total)} 条
              </Link>
            ),
          }}
        />
      )}
    </Loaded>
  );
}

/** A tab for each list whose rows link to this one. */
export function relatedTabs(
  resource: ResourceDescription,
  row: Row,
  layoutOf?: (base: string) => Pick<Props, 'room' | 'columns'>,
) {
  return resource.related.map(({ title, base, path, field, byCode }) => {
    const value = byCode ? `= ${row[resource.keyField ?? resource.titleField]}` : String(row.id);
    const rows = (
      <RelatedRows base={base} path={path} filter={{ [field]: value }} {...layoutOf?.(base)} />
    );
    return { title, content: rows };
  });
}
