import { Descriptions } from 'antd';
import type { ReactNode } from 'react';

export interface Detail {
  label: string;
  value: ReactNode;
}

interface Props {
  title?: string;
  /** On a wide screen; at most 4. */
  columns?: number;
  items: Detail[];
}

/** Labelled values in columns, fewer as the screen narrows. */
export function DetailList({ title, columns = 3, items }: Props) {
  const most = Math.min(Math.max(columns, 1), 4);
  const some = Math.min(most, 2);
  return (
    <Descriptions
      title={title}
      column={{ xs: 1, sm: some, md: some, lg: most, xl: most, xxl: most, xxxl: most }}
      styles={{ content: { overflowWrap: 'anywhere' } }}
      items={items.map(({ label, value }) => ({ key: label, label, children: value ?? '—' }))}
    />
  );
}
