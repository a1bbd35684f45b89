import { Alert } from 'antd';

/** Why a form was refused, above its fields. */
export function Problem({ children }: { children?: string }) {
  return children ? (
    <Alert type="error" showIcon title={children} style={{ marginBottom: 16 }} />
  ) : null;
}
