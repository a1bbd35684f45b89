import { queryOptions } from '@tanstack/react-query';
import { client, request } from '../../api/client';
import type { Row, Values } from '../../api/rows';
import type { components } from '../../api/schema';
import type { ListState } from '../../resource/list/listState';
import { asParams } from '../../resource/popup/api';

type Schemas = components['schemas'];

export type ConnectionTest = Schemas['ConnectionTest'];
export type OfferedTable = Schemas['OfferedTable'];
export type ParsedColumn = Schemas['ParsedColumn'];
export type ReportColumn = Schemas['ReportColumn'];

export const HEADS = 'online/cgreport/head';
export const SOURCES = 'sys/dataSource';

export const pathOf = (code: unknown) => `/online/cgreport/${code}`;

export interface Draft {
  /** Absent for the tenant's own reporting views. */
  dataSourceId?: string;
  statement: string;
}

/** Keyed apart from `HEADS`, so that saving does not run the draft again. */
const trial = <T>(call: string, body: object) =>
  queryOptions({
    queryKey: ['reportDraft', call, body],
    // Not cancelled when the draft changes: the server would run it to its end all the same.
    queryFn: () => request<T>('POST', `${HEADS}/${call}`, { body }),
    refetchOnWindowFocus: false,
    gcTime: 0,
  });

export const parseQuery = (draft: Draft) => trial<ParsedColumn[]>('parse', draft);

export const previewQuery = (draft: Draft & { columns: ReportColumn[] }, state: ListState) =>
  trial<Schemas['ReportPreview']>('preview', { ...draft, filter: asParams(state) });

export const tablesQuery = (dataSourceId: string | undefined) =>
  queryOptions({
    queryKey: [SOURCES, 'tables', dataSourceId],
    queryFn: () => client.get<OfferedTable[]>(`${HEADS}/tables`, { dataSourceId }),
    refetchOnWindowFocus: false,
  });

// Never served from the cache: an editor must start from what is stored now.
export const storedQuery = (id: Row['id']) =>
  queryOptions({
    queryKey: ['storedReport', id],
    queryFn: async () => ({
      row: await client.get<Row>(`${HEADS}/queryById`, { id }),
      columns: await client.get<ReportColumn[]>(`${HEADS}/columns`, { id }),
    }),
    staleTime: Number.POSITIVE_INFINITY,
    gcTime: 0,
  });

export const saveReport = (report: Values) => client.post<Row>(`${HEADS}/save`, report);

export const sourcesQuery = queryOptions({
  queryKey: [SOURCES, 'options'],
  queryFn: () => client.get<Schemas['DataSourceOption'][]>(`${SOURCES}/options`),
});

export const testConnection = (source: Values) =>
  request<ConnectionTest>('POST', 'online/cgreport/api/testConnection', { body: source });

export interface Placement {
  name: string;
  parentId: string;
}

/** Adds the report's page, and the button by which its export is granted. */
export async function addToMenu(code: string, placement: Placement): Promise<void> {
  const add = (entry: Values) => client.post<{ id: string }>('sys/permission/add', entry);
  const page = await add({
    ...placement,
    menuType: 1,
    url: pathOf(code),
    component: 'modules/online/cgreport/auto/OnlCgreportAutoList',
    keepAlive: true,
  });
  await add({ menuType: 2, parentId: page.id, name: '导出', perms: `report/${code}:export` });
}
