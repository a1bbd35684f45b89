import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useMemo, useState } from 'react';
import { useDebounced } from '../../../ui/useDebounced';
import { type Draft, parseQuery, type ReportColumn, tablesQuery } from '../api';
import { type Settings, settle } from './columns';

/** Parses a statement as it is typed, and keeps what has been set for its columns. */
export function useParsedDraft({ statement: typed, dataSourceId }: Draft, stored: ReportColumn[]) {
  const statement = useDebounced(typed.trim(), 600);
  const [settings, setSettings] = useState<Settings>(() =>
    Object.fromEntries(stored.map((column) => [column.name, column])),
  );
  const tables = useQuery(tablesQuery(dataSourceId));
  const parse = useQuery({
    ...parseQuery({ dataSourceId, statement }),
    enabled: statement !== '',
    placeholderData: keepPreviousData,
  });
  const parsed = statement ? parse.data : undefined;
  const draft = useMemo(() => {
    const columns = settle(parsed ?? [], settings, statement, tables.data ?? []);
    return { dataSourceId, statement, columns };
  }, [parsed, settings, statement, dataSourceId, tables.data]);

  return {
    tables,
    parsed: parsed ?? [],
    draft,
    /** The columns on screen are not yet those of the statement on screen. */
    isParsing: statement !== typed.trim() || parse.isFetching,
    error: parse.error,
    set: (name: string, change: Partial<ReportColumn>) =>
      setSettings((all) => ({ ...all, [name]: { ...all[name], ...change } })),
  };
}
