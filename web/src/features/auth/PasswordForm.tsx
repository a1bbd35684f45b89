import { LockOutlined, SafetyOutlined, UserOutlined } from '@ant-design/icons';
import { useMutation } from '@tanstack/react-query';
import { Button, Flex, Form, Input } from 'antd';
import { useLocation } from 'react-router';
import { ApiError, messageOf } from '../../api/errors';
import { visitorOf } from '../../api/signIn';
import { Problem } from '../../ui/Problem';
import styles from './forms.module.css';
import type { FirstStepProps } from './SignIn';
import { CompanyCodeField, icon, VisitorForm } from './VisitorForm';

interface Credentials {
  username: string;
  password: string;
  captcha?: string;
}

export function PasswordForm({ tenant, signIn }: FirstStepProps) {
  const [form] = Form.useForm<Credentials>();
  const captcha = useMutation({
    mutationFn: async () => {
      const [key, { tenantId }] = [Date.now(), await tenant.resolve()];
      return { key, image: await visitorOf(tenantId).get<string>(`sys/randomImage/${key}`) };
    },
    onMutate: () => form.setFieldValue('captcha', ''),
  });
  const login = useMutation({
    mutationFn: (credentials: Credentials) =>
      signIn('sys/login', { ...credentials, checkKey: captcha.data?.key }),
    onError: (error) => {
      // A captcha is good for one attempt.
      const asked = error instanceof ApiError && error.field === 'captcha';
      if (asked || !captcha.isIdle) captcha.mutate();
    },
  });

  // A sign-out that the server did not hear of arrives with the reason.
  const arrival: unknown = useLocation().state;
  const arrivalProblem = login.isIdle && typeof arrival === 'string' ? arrival : undefined;
  const failure = login.error ? messageOf(login.error) : arrivalProblem;

  return (
    <VisitorForm
      form={form}
      name="login"
      submitText="登录"
      isPending={login.isPending}
      onFinish={(credentials) => login.mutate(credentials)}
    >
      {failure !== tenant.problem && <Problem>{failure}</Problem>}
      <CompanyCodeField tenant={tenant} onChange={login.reset} />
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
    </VisitorForm>
  );
}
