import { Form, Input, InputNumber, Radio } from 'antd';
import type { Values } from '../../../api/rows';
import { FormDialog } from '../../../resource/form/FormDialog';
import styles from '../Forms.module.css';
import { type MailSettings, SECURITIES, type SmsSettings, useSaveAccount } from './api';

const KEEP_SECRET = '留空则不变';

const needed = (name: string, label: string) => ({
  name,
  label,
  rules: [{ required: true, message: `请填写${label}` }],
});

export function MailDialog({ saved }: { saved: MailSettings | null }) {
  const [form] = Form.useForm<Values>();
  const save = useSaveAccount('Mail');
  const securities = Object.entries(SECURITIES);

  function suggestPort(security: MailSettings['security']) {
    const isUsual = securities.some(([, { port }]) => port === form.getFieldValue('port'));
    if (isUsual) form.setFieldValue('port', SECURITIES[security].port);
  }

  const fields = (
    <div className={styles.pair}>
      <Form.Item {...needed('host', '服务器')}>
        <Input autoComplete="off" placeholder="smtp.example.com" />
      </Form.Item>
      <Form.Item {...needed('fromAddress', '发件邮箱')}>
        <Input autoComplete="off" inputMode="email" placeholder="noreply@example.com" />
      </Form.Item>
      <Form.Item name="security" label="加密方式">
        <Radio.Group
          block
          aria-label="加密方式"
          optionType="button"
          options={securities.map(([value, { label }]) => ({ value, label }))}
          onChange={({ target }) => suggestPort(target.value)}
        />
      </Form.Item>
      <Form.Item {...needed('port', '端口')}>
        <InputNumber precision={0} min={0} style={{ width: '100%' }} />
      </Form.Item>
      <Form.Item name="username" label="账号" extra="服务器不要求登录时留空">
        <Input autoComplete="off" />
      </Form.Item>
      <Form.Item name="password" label="密码" extra="QQ、网易等邮箱请填授权码">
        <Input.Password
          autoComplete="new-password"
          placeholder={saved?.username ? KEEP_SECRET : ''}
        />
      </Form.Item>
    </div>
  );
  return (
    <FormDialog
      title="设置邮件服务器"
      width={680}
      form={form}
      initialValues={saved ?? { security: 'tls', port: SECURITIES.tls.port }}
      extra={fields}
      onSubmit={(values) => save(values)}
    />
  );
}

export function SmsDialog({ saved }: { saved: SmsSettings | null }) {
  const save = useSaveAccount('Sms');
  const fields = (
    <div className={styles.pair}>
      <Form.Item {...needed('accessKeyId', 'AccessKey ID')}>
        <Input autoComplete="off" />
      </Form.Item>
      <Form.Item name="accessKeySecret" label="AccessKey Secret" required={!saved}>
        <Input.Password autoComplete="new-password" placeholder={saved ? KEEP_SECRET : ''} />
      </Form.Item>
      <Form.Item {...needed('signName', '短信签名')} extra="已在阿里云审核通过，不带【】">
        <Input autoComplete="off" />
      </Form.Item>
      <Form.Item {...needed('codeTemplate', '验证码模板 CODE')} extra="只含一个变量 code 的模板">
        <Input autoComplete="off" placeholder="SMS_123456" />
      </Form.Item>
      <Form.Item name="endpoint" label="服务地址" extra="留空则用阿里云的默认地址">
        <Input autoComplete="off" inputMode="url" />
      </Form.Item>
    </div>
  );
  return (
    <FormDialog
      title="设置阿里云短信账号"
      width={680}
      initialValues={saved ?? {}}
      extra={fields}
      onSubmit={(values) => save(values)}
    />
  );
}
