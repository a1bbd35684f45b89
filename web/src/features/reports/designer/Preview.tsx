import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import type { ListState } from '../../../resource/list/listState';
import { ReportFilters } from '../../../resource/popup/ReportFilters';
import { ReportTable } from '../../../resource/popup/ReportTable';
import { Loaded } from '../../../ui/Loaded';
import { useDebounced } from '../../../ui/useDebounced';
import { type Draft, previewQuery, type ReportColumn } from '../api';

const PAGE_SIZES = [5, 10, 20];

/** The draft as its readers will see it, with real rows. `draft` must keep its identity while unchanged. */
export function Preview({ draft: latest }: { draft: Draft & { columns: ReportColumn[] } }) {
  const draft = useDebounced(latest, 500);
  const [chosen, setState] = useState<ListState>({ pageNo: 1, pageSize: 5, filter: {} });
  // A sort or a filter must not outlive its column, or its control.
  const queried = draft.columns.flatMap(({ name, query }) =>
    query === 'group' ? [`${name}_begin`, `${name}_end`] : query ? [name] : [],
  );
  const state = {
    ...chosen,
    sort: draft.columns.some(({ name }) => name === chosen.sort?.column) ? chosen.sort : undefined,
    filter: Object.fromEntries(
      Object.entries(chosen.filter).filter(([name]) => queried.includes(name)),
    ),
  };
  const options = { ...previewQuery(draft, state), placeholderData: keepPreviousData };
  const layout = useQuery({ ...options, select: (preview) => preview.layout });
  const rows = useQuery({ ...options, select: (preview) => preview.page });

  return (
    <Loaded query={layout}>
      {(loaded) => (
        <>
          <ReportFilters
            layout={loaded}
            filter={state.filter}
            onSearch={(filter) => setState({ ...state, filter, pageNo: 1 })}
          />
          <ReportTable
            layout={loaded}
            rows={rows}
            state={state}
            pageSizes={PAGE_SIZES}
            onChange={setState}
          />
        </>
      )}
    </Loaded>
  );
}
