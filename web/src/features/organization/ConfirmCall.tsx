import type { ReactNode } from 'react';
import { useCommand } from '../../api/useCommand';
import { ConfirmDialog } from '../../ui/ConfirmDialog';
import { useOverlay } from '../../ui/overlays';

interface Props {
  okText: string;
  call: () => Promise<unknown>;
  refreshes: string[];
  children: ReactNode;
}

/** Asks before a call that takes something away. */
export function ConfirmCall({ okText, call, refreshes, children }: Props) {
  const { close } = useOverlay();
  const command = useCommand(call, {
    refreshes,
    success: `已${okText}`,
    inlineErrors: true,
    onSuccess: close,
  });
  return (
    <ConfirmDialog title={`${okText}确认`} okText={okText} danger command={command}>
      {children}
    </ConfirmDialog>
  );
}
