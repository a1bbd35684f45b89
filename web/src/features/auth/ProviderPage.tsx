import { useQuery } from '@tanstack/react-query';
import { Alert, Flex, Spin } from 'antd';
import { useState } from 'react';
import { Navigate, useParams, useSearchParams } from 'react-router';
import styles from './forms.module.css';
import { Outcome } from './Outcome';
import { advance, linkHeld, type Stage } from './providerTrip';
import { SignIn } from './SignIn';
import { LOGIN_PATH, safeRedirect } from './safeRedirect';
import type { LoginTenant } from './useLoginTenant';
import { VisitorPage } from './VisitorPage';

/** Both ends of single sign-on: opened bare it leaves for the provider, which then returns to it. */
export default function ProviderPage() {
  const { tenant: code, provider = '' } = useParams();
  return (
    <VisitorPage title="单点登录" code={code}>
      {(tenant) => <Trip tenant={{ ...tenant, asksForCode: false }} provider={provider} />}
    </VisitorPage>
  );
}

function Trip({ tenant, provider }: { tenant: LoginTenant; provider: string }) {
  const [search] = useSearchParams();
  // A query, so that it runs once however often this mounts: the provider's answer is good once.
  const first = useQuery({
    queryKey: ['providerTrip', provider, search.toString()],
    queryFn: async () => {
      const { tenantId } = await tenant.resolve();
      tenant.remember();
      return advance(tenantId, provider, search);
    },
    staleTime: Number.POSITIVE_INFINITY,
  });
  const [later, setLater] = useState<Stage>();
  const stage = later ?? first.data;
  const toLogin = { text: '返回登录', to: tenant.link(LOGIN_PATH) };

  if (first.error) {
    return (
      <Outcome status="warning" title="单点登录没有成功" next={toLogin}>
        {first.error.message}
      </Outcome>
    );
  }
  switch (stage?.kind) {
    case 'done':
      return <Navigate to={safeRedirect(stage.redirect)} replace />;
    case 'secondStep':
      return (
        <SignIn
          tenant={tenant}
          demand={stage.demand}
          onSignedIn={() => setLater({ ...stage, kind: 'done' })}
        />
      );
    case 'unlinked':
      return (
        <SignIn
          tenant={tenant}
          notice={
            <Alert
              className={styles.alert}
              type="info"
              showIcon
              title={`${stage.message}。在这里登录后即完成关联；如果它不是您的账号，请关闭本页。`}
            />
          }
          onSignedIn={async () => setLater(await linkHeld(stage.visitToken, stage.redirect))}
        />
      );
    case 'failed':
      return (
        <Outcome
          status="warning"
          title={stage.linking ? '关联没有成功' : '单点登录没有成功'}
          next={stage.linking ? { text: '进入系统', to: safeRedirect(stage.redirect) } : toLogin}
        >
          {stage.message}
        </Outcome>
      );
    default:
      return (
        <Flex vertical align="center" gap={16} role="status">
          <Spin size="large" />
          正在与身份源确认…
        </Flex>
      );
  }
}
