import { queryOptions } from '@tanstack/react-query';
import { client } from '../../api/client';
import type { Paged, Values } from '../../api/rows';
import type { components } from '../../api/schema';
import type { ListState } from '../list/listState';

type Schemas = components['schemas'];

export type ReportLayout = Schemas['ReportLayout'];
export type ReportQueryField = Schemas['ReportQueryField'];
export type ReportPage = Paged<Values>;

/** The first part of the key of every query on a report. */
export const REPORTS = 'online/cgreport/api';

const read = <T>(call: string, code: string, query = {}) =>
  queryOptions({
    queryKey: [REPORTS, call, code, query],
    queryFn: ({ signal }) =>
      client.get<T>(`${REPORTS}/${call}/${encodeURIComponent(code)}`, query, signal),
    // A report may be seconds of work for its database.
    refetchOnWindowFocus: false,
  });

export const asParams = ({ filter, sort, pageNo, pageSize }: ListState) => ({
  ...filter,
  ...sort,
  pageNo,
  pageSize,
});

export const layoutQuery = (code: string) => read<ReportLayout>('getRpColumns', code);

export const rowsQuery = (id: string, state: ListState) =>
  read<ReportPage>('getData', id, asParams(state));

export const builtInQuery = queryOptions({
  queryKey: [REPORTS, 'builtIn'],
  queryFn: () => client.get<Schemas['BuiltInReport'][]>(`${REPORTS}/builtIn`),
});
