import { DownloadOutlined, ReloadOutlined } from '@ant-design/icons';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Button } from 'antd';
import { useLocation, useSearchParams } from 'react-router';
import { wording } from '../../api/errors';
import { download } from '../../api/files';
import type { MenuNode } from '../../api/types';
import { useCommand } from '../../api/useCommand';
import {
  formatListState,
  type ListState,
  PAGE_SIZES,
  parseListState,
} from '../../resource/list/listState';
import { layoutQuery, type ReportLayout, rowsQuery } from '../../resource/popup/api';
import { ReportFilters } from '../../resource/popup/ReportFilters';
import { ReportTable } from '../../resource/popup/ReportTable';
import { IconButton } from '../../ui/IconButton';
import { Loaded } from '../../ui/Loaded';
import { Page } from '../../ui/Page';
import { useTabTitle } from '../../ui/useTabTitle';

/** Shows the report whose code ends the page's path. Filter, sort and page are in the address. */
export default function ReportPage({ node }: { node: MenuNode }) {
  const code = useLocation().pathname.split('/').at(-1) ?? '';
  const layout = useQuery(layoutQuery(code));
  const title = node.path.includes('/:') ? layout.data?.cgRpConfigName : node.meta.title;
  useTabTitle(title);
  return (
    <Loaded query={layout}>{(loaded) => <Report title={title ?? ''} layout={loaded} />}</Loaded>
  );
}

function Report({ title, layout }: { title: string; layout: ReportLayout }) {
  const [search, setSearch] = useSearchParams();
  const state = parseListState(search);
  const setState = (next: ListState) => setSearch(formatListState(next), { replace: true });
  const rows = useQuery({
    ...rowsQuery(layout.cgRpConfigId, state),
    placeholderData: keepPreviousData,
  });
  const { exportPath } = layout;
  const save = useCommand((path: string) => download(path, { ...state.filter, ...state.sort }), {
    success: wording.downloadStarted,
  });

  return (
    <Page
      title={title}
      actions={
        <>
          <IconButton
            label="刷新报表"
            icon={<ReloadOutlined spin={rows.isRefetching} />}
            onClick={() => rows.refetch()}
          />
          {exportPath && (
            <Button
              icon={<DownloadOutlined aria-hidden />}
              disabled={!rows.data?.total}
              loading={save.isPending}
              onClick={() => save.mutate(exportPath)}
            >
              导出
            </Button>
          )}
        </>
      }
    >
      <ReportFilters
        layout={layout}
        filter={state.filter}
        onSearch={(filter) => setState({ ...state, filter, pageNo: 1 })}
      />
      <ReportTable
        layout={layout}
        rows={rows}
        state={state}
        pageSizes={PAGE_SIZES}
        onChange={setState}
      />
    </Page>
  );
}
