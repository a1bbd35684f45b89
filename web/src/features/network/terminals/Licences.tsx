import { PlusOutlined } from '@ant-design/icons';
import { useQuery } from '@tanstack/react-query';
import { Alert, Button, Card, Flex, Typography } from 'antd';
import { resourceApi } from '../../../api/resource';
import type { Row } from '../../../api/rows';
import type { ResourceDescription } from '../../../api/types';
import { ActionButtons } from '../../../resource/ActionButtons';
import { AddDialog } from '../../../resource/form/AddDialog';
import { useRowActions } from '../../../resource/useRowActions';
import { Loaded } from '../../../ui/Loaded';
import { useShow } from '../../../ui/overlays';
import { Cell } from './Cell';
import styles from './Info.module.css';

export const LICENCES = 'terminal/licence';

function Warning({ licences }: { licences: Row[] }) {
  const lapsing = licences.filter(({ validity }) => validity !== 'valid');
  if (lapsing.length === 0) return null;
  const notes = lapsing.map(
    ({ kind_dictText, validity, expiresOn }) =>
      `${kind_dictText}${validity === 'expired' ? '已' : '将'}于 ${expiresOn} 到期`,
  );
  const type = lapsing.some(({ validity }) => validity === 'expired') ? 'error' : 'warning';
  return <Alert showIcon type={type} title={notes.join('；')} />;
}

function LicenceList({ resource, licences }: { resource: ResourceDescription; licences: Row[] }) {
  const actionsOf = useRowActions(resource, {});
  if (licences.length === 0) {
    return <Typography.Text type="secondary">{resource.emptyHint}</Typography.Text>;
  }
  return (
    <ul className={styles.licences} aria-label="证照">
      {licences.map((licence) => (
        <li key={licence.id}>
          <Flex align="center" gap={8}>
            <strong>{String(licence.kind_dictText)}</strong>
            <Cell resource={resource} row={licence} name="validity" />
            <div className={styles.end}>
              <ActionButtons actions={actionsOf(licence)} room={2} />
            </div>
          </Flex>
          <Typography.Text type="secondary">
            {`${licence.number} · ${licence.expiresOn ? `有效期至 ${licence.expiresOn}` : '长期有效'}`}
          </Typography.Text>
          <Cell resource={resource} row={licence} name="scans" />
        </li>
      ))}
    </ul>
  );
}

export function Licences({ shop }: { shop: Row }) {
  const show = useShow();
  const api = resourceApi(LICENCES);
  const { data: resource } = useQuery(api.describe());
  const licences = useQuery(
    api.list({ terminalId: shop.id, column: 'expiresOn', order: 'asc', pageSize: 100 }),
  );
  if (!resource) return <Card loading />;

  const isClosed = shop.status === 'closed';
  const form = { ...resource, fields: resource.fields.filter(({ name }) => name !== 'terminalId') };
  const add = resource.verbs.includes('add') && !isClosed && (
    <Button
      icon={<PlusOutlined aria-hidden />}
      onClick={() => show(<AddDialog resource={form} preset={{ terminalId: shop.id }} />)}
    >
      登记证照
    </Button>
  );
  return (
    <Card
      title="证照"
      extra={add}
      styles={{ body: { padding: 16 }, header: { paddingInline: 16 } }}
    >
      <Loaded query={licences}>
        {({ records }) => (
          <Flex vertical gap={12}>
            {!isClosed && <Warning licences={records} />}
            <LicenceList resource={resource} licences={records} />
          </Flex>
        )}
      </Loaded>
    </Card>
  );
}
