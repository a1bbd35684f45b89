import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { TablePaginationConfig } from 'antd';
import { useState } from 'react';
import { client } from '../../api/client';
import type { Query } from '../../api/http';
import type { Paged, Row } from '../../api/rows';

/** A paged call for a second table on a page, whose address belongs to the first. */
export function usePagedRows(base: string, verb: string, query: Query & { pageSize: number }) {
  const [pageNo, setPageNo] = useState(1);
  const page = useQuery({
    queryKey: [base, verb, { ...query, pageNo }],
    queryFn: () => client.get<Paged<Row>>(`${base}/${verb}`, { ...query, pageNo }),
    placeholderData: keepPreviousData,
  });
  // Deleting the last rows can leave us past the end.
  if (page.data && pageNo > Math.max(page.data.pages, 1)) setPageNo(pageNo - 1);

  const pagination: TablePaginationConfig = {
    current: pageNo,
    pageSize: query.pageSize,
    total: page.data?.total,
    hideOnSinglePage: true,
    showSizeChanger: false,
    onChange: setPageNo,
  };
  return { page, pagination };
}
