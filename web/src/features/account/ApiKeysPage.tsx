import { Alert, Button } from 'antd';
import { apiUrl } from '../../api/http';
import type { Row } from '../../api/rows';
import { ResourceList } from '../../resource/ResourceList';
import { Copyable } from '../../ui/Copyable';
import { Dialog } from '../../ui/Dialog';
import { useOverlay, useShow } from '../../ui/overlays';
import styles from './account.module.css';

export default function ApiKeysPage() {
  const show = useShow();
  const showKey = (row: Row) =>
    show(<KeyDialog name={String(row.name)} secret={String(row.secret)} />);
  return (
    <ResourceList
      base="sys/apiKey"
      renderers={{ hint: ({ hint }) => <code>dlk_…{String(hint)}</code> }}
      onAdded={showKey}
      onCommanded={(command, row) => command === 'rotate' && showKey(row)}
    />
  );
}

function KeyDialog({ name, secret }: { name: string; secret: string }) {
  const { close } = useOverlay();
  const address = (path: string) => new URL(apiUrl(path), location.href).href;
  return (
    <Dialog
      title={`「${name}」的密钥`}
      width={600}
      keyboard={false}
      closable={false}
      footer={
        <Button type="primary" onClick={close}>
          我已保存
        </Button>
      }
    >
      <Alert
        type="warning"
        showIcon
        title="密钥只显示这一次。丢失后只能更换。"
        style={{ marginBottom: 12 }}
      />
      <Copyable label="密钥">{secret}</Copyable>
      <p className={styles.hint}>
        调用时放在请求头中。全部接口见{' '}
        <a href={address('openapi.json')} target="_blank" rel="noreferrer">
          OpenAPI 描述
        </a>
        。
      </p>
      <Copyable label="示例">{`curl -H "Authorization: Bearer $KEY" ${address('user/info')}`}</Copyable>
    </Dialog>
  );
}
