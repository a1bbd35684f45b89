import { Alert, Form, Input } from 'antd';
import { Link, useNavigate } from 'react-router';
import { useFormCall } from '../../api/useFormCall';
import { CodeField } from '../../ui/CodeField';
import { phoneRules } from '../../ui/formRules';
import { NewPasswordFields } from '../../ui/NewPasswordFields';
import { Problem } from '../../ui/Problem';
import styles from './forms.module.css';
import { LOGIN_PATH, REGISTERED_PATH } from './safeRedirect';
import type { LoginTenant } from './useLoginTenant';
import { CompanyCodeField, VisitorForm } from './VisitorForm';
import { VisitorPage } from './VisitorPage';

export default function RegisterPage() {
  return <VisitorPage title="注册账号">{(tenant) => <RegisterForm tenant={tenant} />}</VisitorPage>;
}

function RegisterForm({ tenant }: { tenant: LoginTenant }) {
  const [form] = Form.useForm<Record<string, string>>();
  const call = useFormCall(form);
  const navigate = useNavigate();
  const isClosed = tenant.options?.registration === false;
  const sendCode = () =>
    tenant.post('sys/sms', { mobile: form.getFieldValue('phone'), smsmode: '1' });

  async function register({ repeated: _, ...application }: Record<string, string>) {
    await tenant.post('auth/register', application);
    navigate(tenant.link(REGISTERED_PATH), { replace: true, state: application.username });
  }

  return (
    <>
      <h1 className={styles.title}>注册账号</h1>
      <VisitorForm
        form={form}
        name="register"
        submitText="提交申请"
        isPending={call.isPending}
        isClosed={isClosed}
        scrollToFirstError={{ focus: true }}
        onFinish={(values) => call.submit(() => register(values))}
      >
        <CompanyCodeField tenant={tenant} />
        {isClosed ? (
          <Alert
            className={styles.alert}
            type="warning"
            showIcon
            title="该企业没有开放注册，请联系管理员为您开通账号。"
          />
        ) : (
          <>
            <Form.Item
              name="realname"
              label="姓名"
              rules={[{ required: true, whitespace: true, message: '请输入姓名' }]}
            >
              <Input autoComplete="name" />
            </Form.Item>
            <Form.Item
              name="username"
              label="登录账号"
              rules={[{ required: true, whitespace: true, message: '请输入登录账号' }]}
            >
              <Input autoComplete="username" autoCapitalize="none" />
            </Form.Item>
            <NewPasswordFields label="密码" repeatedAs="repeated" />
            <Form.Item name="phone" label="手机号" rules={phoneRules} validateTrigger="onBlur">
              <Input type="tel" autoComplete="tel-national" />
            </Form.Item>
            <CodeField name="smscode" needs={['phone']} onSend={() => call.attempt(sendCode)} />
            <Form.Item name="remark" label="申请说明">
              <Input placeholder="选填，如所在部门或门店" />
            </Form.Item>
            <Problem>{call.problem}</Problem>
          </>
        )}
      </VisitorForm>
      <div className={styles.links}>
        <Link to={tenant.link(LOGIN_PATH)}>使用已有账号登录</Link>
      </div>
    </>
  );
}
