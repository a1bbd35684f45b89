import { useState } from 'react';
import type { Target } from '../../api/resource';
import type { List } from './useList';

export type Selection = ReturnType<typeof useSelection>;

/** Ticked rows across pages, or every row that matches. A new filter starts afresh. */
export function useSelection({ filter, rows, total }: List) {
  const [picked, setPicked] = useState<string[] | 'all'>([]);
  const filterKey = JSON.stringify(filter);
  const [seenFilter, setSeenFilter] = useState(filterKey);
  if (seenFilter !== filterKey) {
    setSeenFilter(filterKey);
    setPicked([]);
  }

  const isAll = picked === 'all';
  const target: Target = isAll ? { filter } : { ids: picked };
  return {
    isAll,
    target,
    count: isAll ? total : picked.length,
    ticked: isAll ? rows.map(({ id }) => String(id)) : picked,
    select: (ids: string[]) => setPicked(ids),
    selectAll: () => setPicked('all'),
    drop: (id: string) =>
      setPicked((now) => (now === 'all' ? now : now.filter((each) => each !== id))),
    clear: () => setPicked([]),
  };
}
