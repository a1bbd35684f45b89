import { Card, Typography } from 'antd';
import type { ReactNode } from 'react';

interface Props {
  title: string;
  /** The components' names in the source. */
  names: string;
  children: ReactNode;
}

export function Exhibit({ title, names, children }: Props) {
  return (
    <Card
      role="region"
      aria-label={title}
      title={title}
      extra={<Typography.Text type="secondary">{names}</Typography.Text>}
      styles={{ header: { paddingInline: 'var(--gutter)' }, body: { padding: 'var(--gutter)' } }}
    >
      {children}
    </Card>
  );
}
