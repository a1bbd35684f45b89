import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Alert, App, Button } from 'antd';
import { useState } from 'react';
import type { Values } from '../../api/rows';
import { Dialog } from '../../ui/Dialog';
import { Loaded } from '../../ui/Loaded';
import { useOverlay } from '../../ui/overlays';
import type { ListState } from '../list/listState';
import { layoutQuery, type ReportLayout, rowsQuery } from './api';
import { ReportFilters } from './ReportFilters';
import { ReportTable } from './ReportTable';
import type { KeyedRow } from './rowKeys';

const CACHE_MS = 30_000;
const PAGE_SIZES = [10, 20, 30];

interface Props {
  code: string;
  multi?: boolean;
  width?: number;
  onPick: (rows: Values[]) => void;
}

/** Picks rows of a report. Open it with `useShow`, or use `PopupInput` in a form. */
export function PopupDialog({ code, multi = false, width = 1200, onPick }: Props) {
  const { message } = App.useApp();
  const { open, close } = useOverlay();
  const layout = useQuery({ ...layoutQuery(code), staleTime: CACHE_MS });
  const [picked, setPicked] = useState<KeyedRow[]>([]);

  function confirm() {
    if (!open) return;
    if (picked.length === 0 || (!multi && picked.length > 1)) {
      message.warning('请选择一条记录');
      return;
    }
    onPick(picked.map(({ values }) => values));
    close();
  }

  return (
    <Dialog title={layout.data?.cgRpConfigName ?? '选择记录'} width={width} onOk={confirm}>
      <Loaded query={layout}>
        {(loaded) => <Rows layout={loaded} multi={multi} picked={picked} onChange={setPicked} />}
      </Loaded>
    </Dialog>
  );
}

interface RowsProps {
  layout: ReportLayout;
  multi: boolean;
  picked: KeyedRow[];
  onChange: (picked: KeyedRow[]) => void;
}

function Rows({ layout, multi, picked, onChange }: RowsProps) {
  const [state, setState] = useState<ListState>({ pageNo: 1, pageSize: 10, filter: {} });
  const rows = useQuery({
    ...rowsQuery(layout.cgRpConfigId, state),
    staleTime: CACHE_MS,
    placeholderData: keepPreviousData,
  });

  // Rows picked on other pages, or under another filter, stay picked.
  function set(changed: KeyedRow[], on: boolean) {
    const others = multi ? picked.filter(({ key }) => !changed.some((row) => row.key === key)) : [];
    onChange(on ? [...others, ...changed] : others);
  }

  return (
    <>
      <ReportFilters
        layout={layout}
        filter={state.filter}
        onSearch={(filter) => setState({ ...state, filter, pageNo: 1 })}
      />
      <Alert
        role="status"
        type="info"
        style={{ marginBottom: 12, paddingBlock: 4 }}
        title={
          <>
            已选择 <strong>{picked.length}</strong> 项
            <Button
              type="link"
              size="small"
              disabled={picked.length === 0}
              onClick={() => onChange([])}
            >
              清空
            </Button>
          </>
        }
      />
      <ReportTable
        size="small"
        layout={layout}
        rows={rows}
        state={state}
        pageSizes={PAGE_SIZES}
        onChange={setState}
        onRow={(row) => ({
          style: { cursor: 'pointer' },
          onClick: () => set([row], !picked.some(({ key }) => key === row.key)),
        })}
        rowSelection={{
          type: multi ? 'checkbox' : 'radio',
          columnWidth: 44,
          columnTitle: multi ? undefined : '选择',
          preserveSelectedRowKeys: true,
          selectedRowKeys: picked.map(({ key }) => key),
          onSelect: (row, on) => set([row], on),
          onSelectAll: (on, _all, changed) => set(changed, on),
          getTitleCheckboxProps: () => ({ 'aria-label': '选择本页' }),
          getCheckboxProps: () => ({ 'aria-label': '选择此行' }),
        }}
      />
    </>
  );
}
