import { ConfigProvider } from 'antd';
import type { ReactNode } from 'react';

/** Disables every control inside it at once: antd's, which then look it, and plain ones. */
export function FormContainer({ disabled, children }: { disabled?: boolean; children: ReactNode }) {
  return (
    <fieldset disabled={disabled} style={{ minWidth: 0, margin: 0, padding: 0, border: 0 }}>
      <ConfigProvider componentDisabled={Boolean(disabled)}>{children}</ConfigProvider>
    </fieldset>
  );
}
