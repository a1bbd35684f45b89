import { BankOutlined } from '@ant-design/icons';
import { Button, Form, type FormProps, Input } from 'antd';
import type { ReactNode } from 'react';
import styles from './forms.module.css';
import type { LoginTenant } from './useLoginTenant';

export const icon = { className: styles.icon, 'aria-hidden': true };

interface Props<Values> extends FormProps<Values> {
  submitText: string;
  isPending: boolean;
  isClosed?: boolean;
  children: ReactNode;
}

/** The look of the forms that come before signing in. */
export function VisitorForm<Values>({
  submitText,
  isPending,
  isClosed,
  children,
  ...form
}: Props<Values>) {
  return (
    <Form<Values>
      styles={{ label: { height: 'auto' } }}
      layout="vertical"
      size="large"
      requiredMark={false}
      {...form}
    >
      {children}
      <Button
        className={styles.submit}
        type="primary"
        htmlType="submit"
        block
        disabled={isClosed}
        loading={isPending}
      >
        {submitText}
      </Button>
    </Form>
  );
}

/** Absent where the host name decides the tenant. */
export function CompanyCodeField({
  tenant,
  onChange,
}: {
  tenant: LoginTenant;
  onChange?: () => void;
}) {
  if (!tenant.asksForCode) return null;
  return (
    <Form.Item
      label="企业代码"
      htmlFor="company-code"
      help={tenant.problem}
      validateStatus={tenant.problem && 'error'}
    >
      <Input
        id="company-code"
        prefix={<BankOutlined {...icon} />}
        placeholder="平台管理员请留空"
        autoComplete="organization"
        autoCapitalize="none"
        value={tenant.code}
        onChange={(event) => {
          tenant.setCode(event.target.value);
          onChange?.();
        }}
      />
    </Form.Item>
  );
}
