import { App, Form, Input } from 'antd';
import { changePassword, type PasswordChange } from '../../api/auth';
import { useCommand } from '../../api/useCommand';
import { useFormCall } from '../../api/useFormCall';
import { NewPasswordFields } from '../../ui/NewPasswordFields';
import { useOverlay } from '../../ui/overlays';
import { AccountDialog } from './AccountDialog';
import { ACCOUNT } from './api';

export function PasswordDialog() {
  const { close } = useOverlay();
  const { message } = App.useApp();
  const [form] = Form.useForm<PasswordChange>();
  const call = useFormCall(form);
  const change = useCommand(changePassword, {
    refreshes: [ACCOUNT],
    onSuccess: (said) => {
      message.success(said);
      close();
    },
    inlineErrors: true,
  });

  return (
    <AccountDialog
      title="修改密码"
      width={800}
      okText="保存"
      horizontal
      form={form}
      call={call}
      onSubmit={change.mutateAsync}
    >
      <Form.Item
        name="oldpassword"
        label="旧密码"
        rules={[{ required: true, message: '请输入旧密码' }]}
      >
        <Input.Password autoComplete="current-password" />
      </Form.Item>
      <NewPasswordFields label="新密码" repeatedAs="confirmpassword" />
    </AccountDialog>
  );
}
