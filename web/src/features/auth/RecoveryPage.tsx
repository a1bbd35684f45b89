import { Alert, Form, Input } from 'antd';
import { useState } from 'react';
import { Link } from 'react-router';
import { useFormCall } from '../../api/useFormCall';
import { CodeField } from '../../ui/CodeField';
import { NewPasswordFields } from '../../ui/NewPasswordFields';
import { Problem } from '../../ui/Problem';
import styles from './forms.module.css';
import { Outcome } from './Outcome';
import { LOGIN_PATH } from './safeRedirect';
import type { LoginTenant } from './useLoginTenant';
import { CompanyCodeField, VisitorForm } from './VisitorForm';
import { VisitorPage } from './VisitorPage';

export default function RecoveryPage() {
  return <VisitorPage title="找回密码">{(tenant) => <RecoveryForm tenant={tenant} />}</VisitorPage>;
}

function RecoveryForm({ tenant }: { tenant: LoginTenant }) {
  const [form] = Form.useForm<Record<string, string>>();
  const call = useFormCall(form);
  const [username, setUsername] = useState<string>();
  const { options } = tenant;
  const isClosed = options?.passwordRecovery === false;
  const label = [
    options?.channels.sms !== false && '手机号',
    options?.channels.mail !== false && '邮箱',
  ]
    .filter(Boolean)
    .join('或');
  const sendCode = () =>
    tenant.post('auth/recoveryCode', { address: form.getFieldValue('address') });

  async function reset({ repeated: _, ...values }: Record<string, string>) {
    setUsername((await tenant.post<{ username: string }>('auth/forge-password', values)).username);
  }

  if (username) {
    return (
      <Outcome
        status="success"
        title="密码已重置"
        next={{ text: '去登录', to: tenant.link(LOGIN_PATH) }}
      >
        账号「{username}」已在所有设备上退出，请用新密码登录。
      </Outcome>
    );
  }
  return (
    <>
      <h1 className={styles.title}>找回密码</h1>
      <VisitorForm
        form={form}
        name="recovery"
        submitText="重置密码"
        isPending={call.isPending}
        isClosed={isClosed}
        onFinish={(values) => call.submit(() => reset(values))}
      >
        <Problem>{call.problem}</Problem>
        <CompanyCodeField tenant={tenant} />
        {isClosed ? (
          <Alert
            className={styles.alert}
            type="warning"
            showIcon
            title="该企业没有开放找回密码，请联系管理员为您重置。"
          />
        ) : (
          <>
            <Form.Item
              name="address"
              label={label}
              rules={[{ required: true, whitespace: true, message: `请输入${label}` }]}
            >
              <Input autoCapitalize="none" placeholder={`账号绑定的${label}`} />
            </Form.Item>
            <CodeField
              name="smscode"
              needs={['address']}
              onSend={() => call.attempt(sendCode)}
              sentHint="如果它已绑定账号，验证码已发出，10 分钟内有效"
            />
            <NewPasswordFields label="新密码" repeatedAs="repeated" />
          </>
        )}
      </VisitorForm>
      <div className={styles.links}>
        <Link to={tenant.link(LOGIN_PATH)}>返回登录</Link>
      </div>
    </>
  );
}
