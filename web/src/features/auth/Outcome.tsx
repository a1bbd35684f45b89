import { Button, Result } from 'antd';
import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';

interface Props {
  status: 'success' | 'warning';
  title: string;
  next: { text: string; to: string };
  children: ReactNode;
}

/** How something ended, and the one thing to do next. */
export function Outcome({ status, title, next, children }: Props) {
  const navigate = useNavigate();
  return (
    <Result
      style={{ padding: 0, overflowWrap: 'anywhere' }}
      status={status}
      title={<h1 style={{ margin: 0, fontSize: 20, fontWeight: 600 }}>{title}</h1>}
      subTitle={children}
      extra={
        <Button
          type="primary"
          size="large"
          block
          onClick={() => navigate(next.to, { replace: true })}
        >
          {next.text}
        </Button>
      }
    />
  );
}
