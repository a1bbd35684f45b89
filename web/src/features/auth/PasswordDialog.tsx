import { Alert, Form, type FormRule, Input } from 'antd';
import { changePassword, type PasswordChange } from '../../api/auth';
import { ApiError } from '../../api/errors';
import { useCommand } from '../../api/useCommand';
import { Dialog } from '../../ui/Dialog';
import { useOverlay } from '../../ui/overlays';

const FIELDS = ['oldpassword', 'password', 'confirmpassword'] as const;

const fieldAtFault = (error: Error) =>
  FIELDS.find((name) => error instanceof ApiError && error.field === name);

const sameAsNewPassword: FormRule = (form) => ({
  validator: async (_, value) => {
    if (value && value !== form.getFieldValue('password')) throw new Error('两次输入的密码不一样');
  },
});

export function PasswordDialog() {
  const { close } = useOverlay();
  const [form] = Form.useForm<PasswordChange>();
  const change = useCommand(changePassword, {
    success: '密码修改成功',
    onSuccess: close,
    inlineErrors: true,
  });

  function showOnField(error: Error) {
    const name = fieldAtFault(error);
    if (name) form.setFields([{ name, errors: [error.message] }]);
  }

  return (
    <Dialog
      title="修改密码"
      width={800}
      okText="保存"
      okButtonProps={{ htmlType: 'submit', form: 'password' }}
      confirmLoading={change.isPending}
    >
      {change.error && !fieldAtFault(change.error) && (
        <Alert type="error" showIcon title={change.error.message} />
      )}
      <Form
        form={form}
        name="password"
        labelCol={{ sm: 6 }}
        wrapperCol={{ sm: 13 }}
        style={{ marginTop: 16 }}
        onFinish={(values) => change.mutate(values, { onError: showOnField })}
      >
        <Form.Item
          name="oldpassword"
          label="旧密码"
          rules={[{ required: true, message: '请输入旧密码' }]}
        >
          <Input.Password autoComplete="current-password" />
        </Form.Item>
        <Form.Item
          name="password"
          label="新密码"
          rules={[
            { required: true, message: '请输入新密码' },
            { min: 8, max: 128, message: '密码须为 8 到 128 个字符' },
          ]}
        >
          <Input.Password autoComplete="new-password" placeholder="至少 8 个字符" />
        </Form.Item>
        <Form.Item
          name="confirmpassword"
          label="确认新密码"
          dependencies={['password']}
          rules={[{ required: true, message: '请确认新密码' }, sameAsNewPassword]}
        >
          <Input.Password autoComplete="new-password" />
        </Form.Item>
      </Form>
    </Dialog>
  );
}
