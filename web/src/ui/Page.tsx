import type { ReactNode } from 'react';
import styles from './Page.module.css';

interface Props {
  title: string;
  /** Beside the title, such as a switch between views. */
  aside?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export function Page({ title, aside, actions, children }: Props) {
  return (
    <section className={styles.page}>
      <div className={styles.heading}>
        <h1>{title}</h1>
        {aside}
        <div className={styles.actions}>{actions}</div>
      </div>
      {children}
    </section>
  );
}
