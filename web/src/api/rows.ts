/** Field values by field name, as the API spells them: money in fen, dates as text. */
export type Values = Record<string, unknown>;

/** A row of any resource. Its other fields are known only at run time, from `describe`. */
export interface Row extends Values {
  /** A string everywhere but in the list of tenants. */
  id: string | number;
  version: number;
  /** Which of `edit`, `delete` and the commands this user may run on this row now. */
  actions: string[];
}

export interface Paged<T> {
  records: T[];
  total: number;
  size: number;
  current: number;
  pages: number;
}

/** Conditions in the list grammar, such as `{ sn: '*A1*', builtOn_begin: '2026-01-01' }`. */
export type Filter = Record<string, string>;
