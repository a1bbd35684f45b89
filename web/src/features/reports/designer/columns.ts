import type { OfferedTable, ParsedColumn, ReportColumn } from '../api';

/** What the designer has set, by column name. It outlasts a column's absence from a half-typed query. */
export type Settings = Record<string, Partial<ReportColumn>>;

/** The columns on offer, those of the tables that the statement names first coming first. */
function likelyOrigins(statement: string, tables: OfferedTable[]) {
  const words = statement.toLowerCase().split(/[^\p{L}\p{N}_."]+/u);
  return words.flatMap(
    (word) => tables.find(({ name }) => name.toLowerCase() === word)?.columns ?? [],
  );
}

/** The statement's columns, each as it was set or else titled after the table column of its name. */
export function settle(
  parsed: ParsedColumn[],
  settings: Settings,
  statement: string,
  tables: OfferedTable[],
): ReportColumn[] {
  const origins = likelyOrigins(statement, tables);
  return parsed.map(({ name, kinds }) => {
    const origin = origins.find((column) => column.name === name);
    const { kind, ...set } = settings[name] ?? {};
    return {
      name,
      title: origin?.title?.slice(0, 64) ?? name,
      dictionary: origin?.dictionary ?? null,
      hidden: false,
      query: null,
      ...set,
      kind: kind && kinds.includes(kind) ? kind : (kinds[0] ?? 'text'),
    };
  });
}

export function selectAllOf({ name, columns }: OfferedTable): string {
  return `SELECT ${columns.map((column) => column.name).join(', ')}\nFROM ${name}`;
}
