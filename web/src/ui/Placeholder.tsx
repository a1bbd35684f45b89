import type { ReactNode } from 'react';
import styles from './Placeholder.module.css';

interface Props {
  icon: ReactNode;
  title: string;
  hint?: ReactNode;
  /** Buttons for what to do next. */
  children?: ReactNode;
}

/** Stands where content would be: says why there is none, and what to do about it. */
export function Placeholder({ icon, title, hint, children }: Props) {
  return (
    <div className={styles.placeholder}>
      <div className={styles.icon} aria-hidden>
        {icon}
      </div>
      <div className={styles.title}>{title}</div>
      {hint && <div className={styles.hint}>{hint}</div>}
      {children && <div className={styles.actions}>{children}</div>}
    </div>
  );
}
