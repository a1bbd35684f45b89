import { MobileOutlined } from '@ant-design/icons';
import { Form, Input } from 'antd';
import { useFormCall } from '../../api/useFormCall';
import { CodeField } from '../../ui/CodeField';
import { phoneRules } from '../../ui/formRules';
import { Problem } from '../../ui/Problem';
import type { FirstStepProps } from './SignIn';
import { CompanyCodeField, icon, VisitorForm } from './VisitorForm';

export function PhoneForm({ tenant, signIn }: FirstStepProps) {
  const [form] = Form.useForm<{ mobile: string; captcha: string }>();
  const call = useFormCall(form);
  const sendCode = () =>
    tenant.post('sys/sms', { mobile: form.getFieldValue('mobile'), smsmode: '0' });

  return (
    <VisitorForm
      form={form}
      name="phoneLogin"
      submitText="登录"
      isPending={call.isPending}
      onFinish={(values) => call.submit(() => signIn('sys/phoneLogin', values))}
    >
      <Problem>{call.problem}</Problem>
      <CompanyCodeField tenant={tenant} />
      <Form.Item name="mobile" label="手机号" rules={phoneRules} validateTrigger="onBlur">
        <Input prefix={<MobileOutlined {...icon} />} type="tel" autoComplete="tel-national" />
      </Form.Item>
      <CodeField
        name="captcha"
        needs={['mobile']}
        onSend={() => call.attempt(sendCode)}
        sentHint="如果该手机号已绑定账号，验证码已发出，10 分钟内有效"
      />
    </VisitorForm>
  );
}
