import { useQuery } from '@tanstack/react-query';
import { Alert, Button, Segmented } from 'antd';
import { useState } from 'react';
import { client } from '../../../api/client';
import type { Row } from '../../../api/rows';
import type { ProviderProbe } from '../../../api/types';
import { ResourceList } from '../../../resource/ResourceList';
import { Copyable } from '../../../ui/Copyable';
import { Dialog } from '../../../ui/Dialog';
import { Loaded } from '../../../ui/Loaded';
import { useShow } from '../../../ui/overlays';
import { Page } from '../../../ui/Page';
import styles from '../account.module.css';
import { Ways } from './Ways';

export default function SignInSettingsPage() {
  const show = useShow();
  const [view, setView] = useState('登录方式');
  const views = (
    <Segmented
      aria-label="设置项"
      options={['登录方式', '单点登录']}
      value={view}
      onChange={setView}
    />
  );
  const probe = (provider: Row) => show(<ProbeDialog provider={provider} />);

  if (view === '登录方式') {
    return (
      <Page title="登录设置" aside={views}>
        <Ways />
      </Page>
    );
  }
  return (
    <ResourceList
      base="sys/signIn"
      aside={views}
      rowActions={(provider) => [{ title: '接入检查', onClick: () => probe(provider) }]}
      onAdded={probe}
    />
  );
}

function ProbeDialog({ provider: { id, name } }: { provider: Row }) {
  const probe = useQuery({
    queryKey: ['sys/signIn/probe', id],
    queryFn: () => client.post<ProviderProbe>('sys/signIn/probe', { id }),
    gcTime: 0,
  });
  return (
    <Dialog
      title={`接入「${name}」`}
      width={560}
      footer={
        <Button loading={probe.isFetching} onClick={() => probe.refetch()}>
          重新检查
        </Button>
      }
    >
      <Loaded query={probe}>
        {({ problem, returnUrl }) => (
          <>
            <Alert
              showIcon
              type={problem ? 'error' : 'success'}
              title={problem ?? '身份源可以连通，回答符合协议'}
            />
            <p className={styles.hint} style={{ marginTop: 16 }}>
              请在身份源中登记这个回调地址。把它放在企业门户上，也可以一键登录。
            </p>
            <Copyable label="回调地址">{returnUrl}</Copyable>
            <p className={styles.hint}>
              每位用户第一次使用时，要用本系统的账号登录一次，完成关联。
            </p>
          </>
        )}
      </Loaded>
    </Dialog>
  );
}
