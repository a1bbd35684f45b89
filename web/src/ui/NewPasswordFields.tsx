import { Form, type FormRule, Input } from 'antd';

const sameAsPassword: FormRule = (form) => ({
  validator: async (_, value) => {
    if (value && value !== form.getFieldValue('password')) throw new Error('两次输入的密码不一样');
  },
});

/** A form's field `password`, and the one that repeats it. */
export function NewPasswordFields({ label, repeatedAs }: { label: string; repeatedAs: string }) {
  return (
    <>
      <Form.Item
        name="password"
        label={label}
        rules={[
          { required: true, message: `请输入${label}` },
          { min: 8, max: 128, message: '密码须为 8 到 128 个字符' },
        ]}
      >
        <Input.Password autoComplete="new-password" placeholder="至少 8 个字符" />
      </Form.Item>
      <Form.Item
        name={repeatedAs}
        label={`确认${label}`}
        dependencies={['password']}
        rules={[{ required: true, message: `请确认${label}` }, sameAsPassword]}
      >
        <Input.Password autoComplete="new-password" />
      </Form.Item>
    </>
  );
}
