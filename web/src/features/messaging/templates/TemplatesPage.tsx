import { useQuery } from '@tanstack/react-query';
import { Segmented } from 'antd';
import { useSearchParams } from 'react-router';
import { useCan } from '../../../api/auth';
import type { Row } from '../../../api/rows';
import { ResourceList } from '../../../resource/ResourceList';
import { Loaded } from '../../../ui/Loaded';
import { useShow } from '../../../ui/overlays';
import { Page } from '../../../ui/Page';
import { builtInQuery, samplesOf, TEMPLATES } from './api';
import { BuiltInTable } from './BuiltInTable';
import { SendTestDialog } from './SendTestDialog';
import { TemplateDialog } from './TemplateDialog';

const BUILT_IN = 'builtIn';

export default function TemplatesPage() {
  const show = useShow();
  const [search, setSearch] = useSearchParams();
  const canSend = useCan(`${TEMPLATES}:send`);
  const shipped = useQuery(builtInQuery);
  const view = search.get('view') === BUILT_IN ? BUILT_IN : '';
  const rewordedBy = (row?: Row) =>
    row && shipped.data?.find(({ overrideId }) => overrideId === row.id);

  const views = (
    <Segmented
      aria-label="模板来源"
      options={[
        { value: '', label: '自定义模板' },
        { value: BUILT_IN, label: '内置模板' },
      ]}
      value={view}
      onChange={(next) => setSearch(next ? { view: next } : {}, { replace: true })}
    />
  );

  if (view === BUILT_IN) {
    return (
      <Page title="消息模板" aside={views}>
        <Loaded query={shipped}>{(templates) => <BuiltInTable templates={templates} />}</Loaded>
      </Page>
    );
  }
  const test = (row: Row) =>
    show(<SendTestDialog template={row} samples={samplesOf(row, rewordedBy(row))} />);
  return (
    <ResourceList
      base={TEMPLATES}
      aside={views}
      editor={(resource, row) => (
        <TemplateDialog resource={resource} row={row} builtIn={rewordedBy(row)} />
      )}
      rowActions={(row) => (canSend ? [{ title: '发送测试', onClick: () => test(row) }] : [])}
    />
  );
}
