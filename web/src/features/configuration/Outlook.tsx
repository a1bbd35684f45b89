import type { UseQueryResult } from '@tanstack/react-query';
import { Typography } from 'antd';
import type { ReactNode } from 'react';
import styles from './Configuration.module.css';

interface Props<T> {
  query: UseQueryResult<T>;
  children: (data: T) => ReactNode;
}

/** What the server makes of the input so far, or what it objects to. */
export function Outlook<T>({ query: { data, error }, children }: Props<T>) {
  if (!error && data === undefined) return null;
  return (
    <div role="status" className={styles.outlook}>
      {error && <Typography.Text type="danger">{error.message}</Typography.Text>}
      {!error && data !== undefined && children(data)}
    </div>
  );
}
