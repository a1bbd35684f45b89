import { Alert } from 'antd';
import type { ReactNode } from 'react';
import { Dialog } from './Dialog';

interface Props {
  title: string;
  okText: string;
  danger?: boolean;
  command: { mutate: () => void; isPending: boolean; error: Error | null };
  children: ReactNode;
}

/** Asks before a command, and stays open to show a refusal, which may be long. */
export function ConfirmDialog({ title, okText, danger, command, children }: Props) {
  return (
    <Dialog
      title={title}
      width={440}
      okText={okText}
      okButtonProps={{ danger }}
      confirmLoading={command.isPending}
      onOk={() => command.mutate()}
    >
      <p style={{ marginTop: 0, overflowWrap: 'anywhere' }}>{children}</p>
      {command.error && <Alert type="error" showIcon title={command.error.message} />}
    </Dialog>
  );
}
