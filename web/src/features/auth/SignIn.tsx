import { Button, Segmented } from 'antd';
import { type ReactNode, Suspense, useState } from 'react';
import { Link, useSearchParams } from 'react-router';
import { keepDictionaries } from '../../api/dictionaryCache';
import { startSession } from '../../api/session';
import { type Demand, demandOf } from '../../api/signIn';
import type { LoginOut } from '../../api/types';
import { lazyChunk } from '../../ui/lazyChunk';
import styles from './forms.module.css';
import { PasswordForm } from './PasswordForm';
import { PhoneForm } from './PhoneForm';
import { RECOVERY_PATH, REGISTER_PATH } from './safeRedirect';
import type { LoginTenant } from './useLoginTenant';

const SecondStep = lazyChunk(() => import('./SecondStep'));

export interface FirstStepProps {
  tenant: LoginTenant;
  /** Fails with a refusal, but not with the demand for a second step. */
  signIn: (path: string, body: object) => Promise<void>;
}

interface Props {
  tenant: LoginTenant;
  /** For a first step that was taken elsewhere. */
  demand?: Demand;
  /** Shown under the title, and in place of the ways that lead off the page. */
  notice?: ReactNode;
  onSignedIn?: () => void;
}

export function enter({ token, userInfo, sysAllDictItems }: LoginOut): void {
  keepDictionaries(sysAllDictItems);
  startSession({ token, tenantId: userInfo.tenantId, userId: userInfo.id });
}

/** Every way in that the tenant offers, and the second step after any of them. */
export function SignIn({ tenant, notice, onSignedIn, ...props }: Props) {
  const [demand, setDemand] = useState(props.demand);
  const [wantsPhone, setWantsPhone] = useState(false);
  const { options } = tenant;

  function finish(login: LoginOut) {
    enter(login);
    tenant.remember();
    onSignedIn?.();
  }

  const signIn: FirstStepProps['signIn'] = (path, body) =>
    tenant.post<LoginOut>(path, body).then(finish, (error: unknown) => {
      if (!demandOf(error)) throw error;
      setDemand(demandOf(error));
    });

  if (demand) {
    return (
      <Suspense>
        <SecondStep
          tenant={tenant}
          demand={demand}
          onPassed={finish}
          onBack={() => setDemand(undefined)}
        />
      </Suspense>
    );
  }
  // The form outlives the offer while another company code is typed into it.
  const FirstStep = wantsPhone ? PhoneForm : PasswordForm;
  return (
    <>
      <h1 className={styles.title}>登录</h1>
      {notice}
      {(options?.phoneLogin || wantsPhone) && (
        <Segmented
          block
          className={styles.ways}
          aria-label="登录方式"
          options={['密码登录', '短信登录']}
          value={wantsPhone ? '短信登录' : '密码登录'}
          onChange={(way) => setWantsPhone(way === '短信登录')}
        />
      )}
      <FirstStep tenant={tenant} signIn={signIn} />
      {!notice && <OtherWays tenant={tenant} />}
    </>
  );
}

function OtherWays({ tenant: { options, branding, link } }: { tenant: LoginTenant }) {
  const redirect = useSearchParams()[0].get('redirect');
  if (!options || !branding) return null;
  const query = redirect ? `?${new URLSearchParams({ redirect })}` : '';
  return (
    <>
      <div className={styles.links}>
        {options.passwordRecovery && <Link to={link(RECOVERY_PATH)}>忘记密码</Link>}
        {options.registration && <Link to={link(REGISTER_PATH)}>注册账号</Link>}
      </div>
      {options.providers.length > 0 && (
        <div className={styles.providers}>
          {options.providers.map(({ code, name, siteUrl }) => (
            <Button
              key={code}
              size="large"
              href={`${siteUrl}/user/callback/${branding.code}/${code}${query}`}
            >
              使用{name}登录
            </Button>
          ))}
        </div>
      )}
    </>
  );
}
