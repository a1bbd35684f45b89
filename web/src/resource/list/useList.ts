import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useEffect, useEffectEvent } from 'react';
import { useSearchParams } from 'react-router';
import { resourceApi } from '../../api/resource';
import type { Filter } from '../../api/rows';
import {
  formatListState,
  type ListState,
  parseListState,
  type Sort,
  withoutBlanks,
} from './listState';

export type List = ReturnType<typeof useList>;

/**
 * A resource's rows, with filter, sort and paging kept in the address. `pinned` conditions
 * belong to the page rather than the user: they always apply, and clearing leaves them.
 */
export function useList(base: string, pinned: Filter = {}) {
  const [search, setSearch] = useSearchParams();
  const state = parseListState(search);
  const { pageNo, pageSize, sort } = state;
  const update = (change: Partial<ListState>) =>
    setSearch(formatListState({ ...state, ...change }), { replace: true });

  const conditions = Object.entries(state.filter);
  const own = conditions.filter(([name]) => !(name in pinned));
  // Spaces around a pasted keyword stay in the box, but are not searched for.
  const filter = withoutBlanks({
    ...state.filter,
    keyword: state.filter.keyword?.trim(),
    ...pinned,
  });
  const query = useQuery({
    ...resourceApi(base).list({ ...filter, ...sort, pageNo, pageSize }),
    placeholderData: keepPreviousData,
  });

  // Deleting the last rows, or following an old link, can leave us past the end.
  const lastPage = Math.max(query.data?.pages ?? 1, 1);
  const pastEnd = query.isSuccess && !query.isFetching && pageNo > lastPage;
  const goToLastPage = useEffectEvent(() => update({ pageNo: lastPage }));
  useEffect(() => {
    if (pastEnd) goToLastPage();
  }, [pastEnd]);

  return {
    query,
    rows: query.data?.records ?? [],
    total: query.data?.total ?? 0,
    /** The rows on screen do not yet answer what was asked. */
    isLoading: query.isPending || query.isPlaceholderData || pastEnd,
    pageNo,
    pageSize,
    sort,
    /** All that applies, for calls that act on "everything matching". */
    filter,
    /** What the user has set, as they typed it. */
    ownFilter: Object.fromEntries(own),
    isFiltered: own.length > 0,
    setFilter: (change: Record<string, string | undefined>) =>
      update({ filter: withoutBlanks({ ...state.filter, ...change }), pageNo: 1 }),
    clearFilter: () =>
      update({
        filter: Object.fromEntries(conditions.filter(([name]) => name in pinned)),
        pageNo: 1,
      }),
    setSort: (next: Sort | undefined) => update({ sort: next, pageNo: 1 }),
    setPage: (nextPageNo: number, nextPageSize: number) =>
      update({ pageNo: nextPageSize === pageSize ? nextPageNo : 1, pageSize: nextPageSize }),
  };
}
