import { Form, type FormRule, Input } from 'antd';
import { ME } from '../../../api/auth';
import { client } from '../../../api/client';
import { useCommand } from '../../../api/useCommand';
import { useFormCall } from '../../../api/useFormCall';
import { CodeField } from '../../../ui/CodeField';
import { phoneRules } from '../../../ui/formRules';
import { useOverlay } from '../../../ui/overlays';
import { AccountDialog, CurrentPasswordField } from '../AccountDialog';
import { ACCOUNT } from '../api';

interface Contact {
  password: string;
  address: string;
  smscode: string;
}

const mailRules: FormRule[] = [
  { required: true, message: '请输入邮箱' },
  { type: 'email', message: '邮箱的格式不正确' },
];

export function ContactDialog({ label }: { label: '手机号' | '邮箱' }) {
  const { close } = useOverlay();
  const [form] = Form.useForm<Contact>();
  const call = useFormCall(form);
  const needs: (keyof Contact)[] = ['password', 'address'];
  const sendCode = () => client.post('account/contactCode', form.getFieldsValue(needs));
  const change = useCommand(
    ({ address, smscode }: Contact) => client.post('account/changeContact', { address, smscode }),
    {
      refreshes: [ACCOUNT, ME],
      success: `${label}已绑定`,
      onSuccess: close,
      inlineErrors: true,
    },
  );

  return (
    <AccountDialog
      title={`绑定${label}`}
      okText="绑定"
      form={form}
      call={call}
      onSubmit={change.mutateAsync}
    >
      <CurrentPasswordField />
      <Form.Item
        name="address"
        label={`新${label}`}
        rules={label === '邮箱' ? mailRules : phoneRules}
        validateTrigger="onBlur"
      >
        <Input
          inputMode={label === '邮箱' ? 'email' : 'tel'}
          autoComplete="off"
          autoCapitalize="none"
        />
      </Form.Item>
      <CodeField name="smscode" needs={needs} onSend={() => call.attempt(sendCode)} />
    </AccountDialog>
  );
}
