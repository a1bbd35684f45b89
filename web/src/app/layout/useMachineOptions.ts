import { useQuery } from '@tanstack/react-query';
import { useCan } from '../../api/auth';
import { machineSearch } from '../../api/machineSearch';
import { useDebounced } from '../../ui/useDebounced';

export interface SearchOption {
  /** The address that it opens. */
  value: string;
  label: string;
  note: string;
  /** Set for what opens in a window of its own. */
  outside?: string;
}

const MOST_MACHINES = 6;

/** The header search's offers for what looks like one of a machine's numbers. */
export function useMachineOptions(typed: string) {
  const offered = useCan(machineSearch.permission);
  const text = typed.trim();
  const wanted = offered && text.length >= 3 && /\d/.test(text);
  const settled = useDebounced(text, 200) === text;
  const found = useQuery({ ...machineSearch.find(text), enabled: wanted && settled });
  if (!wanted) return { offered, options: [] };

  // First and always there, because a scanner's Enter comes before any answer.
  const search = {
    value: machineSearch.addressOf(text),
    label: `查询「${text}」`,
    note: '信息查询',
  };
  const machines = (found.data?.matches ?? [])
    .slice(0, MOST_MACHINES)
    .map(({ sn, status, holder }) => ({
      value: machineSearch.addressOf(sn),
      label: sn,
      note: [status, holder].filter(Boolean).join(' · '),
    }));
  const isExact = machines.some(({ value }) => value === search.value);
  const options: SearchOption[] = isExact ? machines : [search, ...machines];
  return { offered, options };
}
