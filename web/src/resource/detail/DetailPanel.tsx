import { useQuery } from '@tanstack/react-query';
import { Alert, Descriptions, Tabs } from 'antd';
import { resourceApi } from '../../api/resource';
import type { Row } from '../../api/rows';
import type { ResourceDescription } from '../../api/types';
import { useOverlay } from '../../ui/overlays';
import { Panel } from '../../ui/Panel';
import { useDevice } from '../../ui/useDevice';
import { ActionButtons } from '../ActionButtons';
import type { Extensions } from '../extensions';
import { FieldValue } from '../fields/FieldValue';
import { shownFields, titleOf } from '../fields/values';
import { useRowActions } from '../useRowActions';
import { History } from './History';

interface Props {
  resource: ResourceDescription;
  /** As the list had it: shown until the latest arrives. */
  row: Row;
  extensions: Extensions;
}

export function DetailPanel({ resource, row: listed, extensions }: Props) {
  const { open, close } = useOverlay();
  const isMobile = useDevice() === 'mobile';
  const latest = useQuery({
    ...resourceApi(resource.base).row(listed.id),
    enabled: open,
    gcTime: 0,
  });
  const row = latest.data ?? listed;
  const actionsOf = useRowActions(resource, extensions, close);

  const details = (
    <Descriptions
      column={1}
      colon={false}
      styles={{ label: { width: 112 }, content: { whiteSpace: 'pre-wrap' } }}
      items={shownFields(resource).map((field) => ({
        key: field.name,
        label: field.label,
        children: extensions.renderers?.[field.name]?.(row) ?? (
          <FieldValue field={field} row={row} roomy />
        ),
      }))}
    />
  );
  const history = <History base={resource.base} id={row.id} />;

  return (
    <Panel
      title={titleOf(resource, row)}
      extra={<ActionButtons actions={actionsOf(row)} room={isMobile ? 2 : 3} />}
    >
      {open && latest.error && (
        <Alert type="warning" showIcon title={latest.error.message} style={{ marginBottom: 24 }} />
      )}
      {resource.verbs.includes('history') ? (
        <Tabs
          style={{ marginTop: -16 }}
          items={[
            { key: 'details', label: '详情', children: details },
            { key: 'history', label: '变更记录', children: history },
          ]}
        />
      ) : (
        details
      )}
    </Panel>
  );
}
