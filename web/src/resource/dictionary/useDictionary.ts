import { useQuery } from '@tanstack/react-query';
import { dictionaryQuery } from '../../api/dictionaries';

/** What every dictionary widget takes. Several values are joined by commas, as the API has them. */
export interface DictionaryProps {
  /** A dictionary's code, or `table,textColumn,codeColumn` for the rows of a page. */
  code: string;
  id?: string;
  disabled?: boolean;
  value?: string | number | null;
  onChange?: (value: string | undefined) => void;
}

export const valuesOf = (value: DictionaryProps['value']) =>
  String(value ?? '')
    .split(',')
    .filter(Boolean);

/** A dictionary's enabled items, as the options of an antd control. */
export function useDictionary(code: string) {
  const { data, error, isLoading } = useQuery(dictionaryQuery(code));
  return {
    options: (data ?? []).map(({ value, text }) => ({ value, label: text })),
    isLoading,
    /** Why there is nothing to show. The cache outlasts a failure. */
    problem: data ? undefined : error?.message,
  };
}
