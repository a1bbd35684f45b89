import { Tag } from 'antd';
import type { ReactNode } from 'react';
import { imageUrl } from '../../api/http';
import type { Branding } from '../../api/types';
import { Copyright } from '../../ui/Copyright';
import { Logo } from '../../ui/Logo';
import { Theme } from '../../ui/Theme';
import { ClosedNotice } from './ClosedNotice';
import styles from './UserLayout.module.css';

interface Props {
  branding?: Branding;
  /** Buttons under the notice that takes the children's place while the tenant is closed. */
  whenClosed?: ReactNode;
  children: ReactNode;
}

/** The frame of the pages that come before signing in. */
export function UserLayout({ branding, whenClosed, children }: Props) {
  const name = branding?.name ?? '豆联';
  return (
    <Theme color={branding?.primaryColor}>
      <div className={styles.layout}>
        <header className={styles.brand}>
          <div className={styles.name}>
            <Logo src={imageUrl(branding?.logo)} name={name} size={44} />
            {name}
            {branding?.sandbox && (
              <Tag color="orange" variant="outlined">
                沙箱环境
              </Tag>
            )}
          </div>
          <p>数智豆联助力精细化运营</p>
        </header>
        <main className={styles.card}>
          {branding?.closure ? <ClosedNotice branding={branding} wayOn={whenClosed} /> : children}
        </main>
        <Copyright owner={name} {...branding} />
      </div>
    </Theme>
  );
}
