import type { Filter } from '../../api/rows';

export const PAGE_SIZES = [10, 20, 50, 100];
const DEFAULT_PAGE_SIZE = 10;
const MAX_PAGE_SIZE = 1000;

export interface Sort {
  column: string;
  order: 'asc' | 'desc';
}

export interface ListState {
  pageNo: number;
  pageSize: number;
  sort?: Sort;
  filter: Filter;
}

function positive(text: string | undefined): number | undefined {
  return text && /^[1-9]\d{0,8}$/.test(text) ? Number(text) : undefined;
}

export function withoutBlanks(filter: Record<string, string | undefined>): Filter {
  return Object.fromEntries(
    Object.entries(filter).flatMap(([name, value]) => (value ? [[name, value]] : [])),
  );
}

/** A page's address spells its state just as the `list` call does. */
export function parseListState(search: URLSearchParams): ListState {
  // `open` names a row to show, and is no condition.
  const { pageNo, pageSize, column, order, open: _, ...filter } = Object.fromEntries(search);
  return {
    pageNo: positive(pageNo) ?? 1,
    pageSize: Math.min(positive(pageSize) ?? DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE),
    sort: column ? { column, order: order === 'desc' ? 'desc' : 'asc' } : undefined,
    filter: withoutBlanks(filter),
  };
}

export function formatListState({ pageNo, pageSize, sort, filter }: ListState): URLSearchParams {
  return new URLSearchParams(
    withoutBlanks({
      ...filter,
      ...sort,
      pageNo: pageNo === 1 ? undefined : String(pageNo),
      pageSize: pageSize === DEFAULT_PAGE_SIZE ? undefined : String(pageSize),
    }),
  );
}
