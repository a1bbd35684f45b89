import { Progress } from 'antd';
import type { CSSProperties, ReactNode } from 'react';
import styles from './Cards.module.css';

const NEARLY_FULL = 0.9;

/** As many columns as fit, each at least `least` pixels wide. */
export function Cards({ least = 170, children }: { least?: number; children: ReactNode }) {
  return (
    <div className={styles.cards} style={{ '--least': `${least}px` } as CSSProperties}>
      {children}
    </div>
  );
}

export function Card({ title, children }: { title: string; children: ReactNode }) {
  return (
    <section className={styles.card} aria-label={title}>
      <h2>{title}</h2>
      {children}
    </section>
  );
}

export function Reading({ value, note }: { value: ReactNode; note?: ReactNode }) {
  return (
    <>
      <div className={styles.figure}>{value}</div>
      {note && <div className={styles.note}>{note}</div>}
    </>
  );
}

/** How much of a limit is taken. It turns red as it nears the limit. */
export function Fill({ label, used, limit }: { label: string; used: number; limit: number }) {
  const share = limit > 0 ? used / limit : 1;
  return (
    <Progress
      aria-label={label}
      size="small"
      showInfo={false}
      percent={Math.min(100, Math.round(share * 100))}
      status={share >= NEARLY_FULL ? 'exception' : 'normal'}
      style={{ minWidth: 88, margin: 0 }}
    />
  );
}
