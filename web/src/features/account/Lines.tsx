import type { ReactNode } from 'react';
import styles from './account.module.css';

export function Lines({ label, children }: { label: string; children: ReactNode }) {
  return (
    <ul className={styles.lines} aria-label={label}>
      {children}
    </ul>
  );
}

interface Props {
  title: string;
  tag?: ReactNode;
  text: ReactNode;
  /** What can be done about it. */
  children?: ReactNode;
}

export function Line({ title, tag, text, children }: Props) {
  return (
    <li className={styles.line}>
      <div className={styles.lineText}>
        <div>
          {title}
          {tag}
        </div>
        <p>{text}</p>
      </div>
      <div className={styles.lineActions}>{children}</div>
    </li>
  );
}
