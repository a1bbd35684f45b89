import { BankOutlined, LockOutlined, SafetyOutlined, UserOutlined } from '@ant-design/icons';
import { useMutation } from '@tanstack/react-query';
import { Alert, Button, Flex, Form, Input } from 'antd';
import { useLocation } from 'react-router';
import { type Credentials, fetchCaptcha, signIn } from '../../api/auth';
import { ApiError, messageOf } from '../../api/errors';
import styles from './LoginForm.module.css';
import type { LoginTenant } from './useLoginTenant';

export function LoginForm({ tenant }: { tenant: LoginTenant }) {
  const [form] = Form.useForm<Credentials>();
  const captcha = useMutation({
    mutationFn: async () => fetchCaptcha((await tenant.resolve()).tenantId),
    onMutate: () => form.setFieldValue('captcha', ''),
  });
  const login = useMutation({
    mutationFn: async (credentials: Credentials) => {
      const { tenantId } = await tenant.resolve();
      await signIn(tenantId, { ...credentials, checkKey: captcha.data?.key });
      tenant.remember();
    },
    onError: (error) => {
      // A captcha is good for one attempt.
      const asked = error instanceof ApiError && error.field === 'captcha';
      if (asked || !captcha.isIdle) captcha.mutate();
    },
  });

  const suspended = tenant.branding?.suspended;
  // A sign-out that the server did not hear of arrives with the reason.
  const arrival: unknown = useLocation().state;
  const arrivalProblem = login.isIdle && typeof arrival === 'string' ? arrival : undefined;
  const failure = login.error ? messageOf(login.error) : arrivalProblem;
  const icon = { className: styles.icon, 'aria-hidden': true };

  return (
    <Form
      form={form}
      name="login"
      styles={{ label: { height: 'auto' } }}
      layout="vertical"
      size="large"
      requiredMark={false}
      onFinish={(credentials) => login.mutate(credentials)}
    >
      <h1 className={styles.title}>登录</h1>
      {suspended && (
        <Alert
          className={styles.alert}
          type="warning"
          showIcon
          title="该企业已停用，暂时无法登录。请联系平台管理员。"
        />
      )}
      {failure && !suspended && failure !== tenant.problem && (
        <Alert className={styles.alert} type="error" showIcon title={failure} />
      )}
      {tenant.asksForCode && (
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
              login.reset();
            }}
          />
        </Form.Item>
      )}
      <Form.Item
        name="username"
        label="账号"
        rules={[{ required: true, whitespace: true, message: '请输入账号' }]}
      >
        <Input
          prefix={<UserOutlined {...icon} />}
          autoComplete="username"
          autoCapitalize="none"
          autoFocus={!tenant.asksForCode || tenant.code !== ''}
        />
      </Form.Item>
      <Form.Item name="password" label="密码" rules={[{ required: true, message: '请输入密码' }]}>
        <Input.Password prefix={<LockOutlined {...icon} />} autoComplete="current-password" />
      </Form.Item>
      {!captcha.isIdle && (
        <Form.Item label="验证码" htmlFor="login_captcha">
          <Flex gap={8}>
            <Form.Item name="captcha" noStyle rules={[{ required: true, message: '请输入验证码' }]}>
              <Input
                prefix={<SafetyOutlined {...icon} />}
                autoComplete="off"
                autoCapitalize="none"
              />
            </Form.Item>
            <Button
              className={styles.captcha}
              title="看不清？换一张"
              loading={captcha.isPending}
              onClick={() => captcha.mutate()}
            >
              {captcha.data && <img src={captcha.data.image} alt="换一张图片" />}
              {captcha.isError && '点击重试'}
            </Button>
          </Flex>
        </Form.Item>
      )}
      <Button
        className={styles.submit}
        type="primary"
        htmlType="submit"
        block
        disabled={suspended}
        loading={login.isPending}
      >
        登录
      </Button>
    </Form>
  );
}
