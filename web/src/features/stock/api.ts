import { queryOptions } from '@tanstack/react-query';
import { client, request } from '../../api/client';
import { download } from '../../api/files';
import type { Filter, Paged, Row, Values } from '../../api/rows';
import type { components } from '../../api/schema';

type Schemas = components['schemas'];
export type Balance = Schemas['MachineBalance'];
export type Line = Schemas['MachineStockLineRow'];

export const BASE = 'machine/stock';
export const LINES = 'machine/stock-line';
export const BALANCE = 'machine/stock-balance';

async function allLines(documentId: Row['id']): Promise<Line[]> {
  const lines: Line[] = [];
  for (let pageNo = 1; ; pageNo++) {
    const query = { documentId, pageNo, pageSize: 1000, column: 'sn', order: 'asc' };
    const { records, pages } = await client.get<Paged<Line>>(`${LINES}/list`, query);
    lines.push(...records);
    if (pageNo >= pages) return lines;
  }
}

export const stockApi = {
  make: (verb: string, values: Values) => client.post<Row>(`${BASE}/${verb}`, values),
  check: (body: Values) =>
    queryOptions({
      queryKey: [BASE, 'check', body],
      queryFn: ({ signal }) =>
        request<Schemas['ScanVerdict'][]>('POST', `${BASE}/check`, { body, signal }),
      gcTime: 0,
    }),
  lines: (id: Row['id']) =>
    queryOptions({ queryKey: [LINES, 'all', id], queryFn: () => allLines(id) }),
  balances: (span: Filter) =>
    queryOptions({
      queryKey: [BALANCE, span],
      queryFn: () => client.get<Schemas['MachineBalances']>(`${BALANCE}/summary`, span),
    }),
  exportBalances: (span: Filter) => download(`${BALANCE}/exportXls`, span),
};
