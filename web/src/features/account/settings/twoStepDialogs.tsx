import { Button, Form } from 'antd';
import type { ReactNode } from 'react';
import { client } from '../../../api/client';
import type { Enrolment, RecoveryCodesOut } from '../../../api/types';
import { useCommand } from '../../../api/useCommand';
import { useFormCall } from '../../../api/useFormCall';
import { Dialog } from '../../../ui/Dialog';
import { useOverlay, useShow } from '../../../ui/overlays';
import { AuthenticatorSetup, OtpField, RecoveryCodes } from '../../../ui/twoStep';
import { AccountDialog, CurrentPasswordField } from '../AccountDialog';
import styles from '../account.module.css';
import { ACCOUNT } from '../api';

export function EnableDialog() {
  const { close } = useOverlay();
  const show = useShow();
  const [form] = Form.useForm<{ password: string }>();
  const call = useFormCall(form);

  async function begin(values: { password: string }) {
    const enrolment = await client.post<Enrolment>('account/twoStep/begin', values);
    close();
    show(
      <OtpDialog action="enable" title="设置验证器" okText="开启">
        <AuthenticatorSetup {...enrolment} />
      </OtpDialog>,
    );
  }

  return (
    <AccountDialog title="开启两步验证" okText="下一步" form={form} call={call} onSubmit={begin}>
      <p className={styles.hint}>开启后，其他设备会退出登录。</p>
      <CurrentPasswordField />
    </AccountDialog>
  );
}

export function RenewDialog() {
  return (
    <OtpDialog action="renewRecoveryCodes" title="更新恢复码" okText="更新">
      <p className={styles.hint}>原来的恢复码会全部失效。</p>
    </OtpDialog>
  );
}

export function DisableDialog() {
  return (
    <OtpDialog action="disable" title="关闭两步验证" okText="确认关闭">
      <p className={styles.hint}>关闭后，登录时不再需要动态码。</p>
    </OtpDialog>
  );
}

interface OtpProps {
  action: 'enable' | 'renewRecoveryCodes' | 'disable';
  title: string;
  okText: string;
  children: ReactNode;
}

function OtpDialog({ action, children, ...dialog }: OtpProps) {
  const { close } = useOverlay();
  const show = useShow();
  const [form] = Form.useForm<{ otp: string }>();
  const call = useFormCall(form);
  const prove = useCommand(
    (values: { otp: string }) =>
      client.post<RecoveryCodesOut | null>(`account/twoStep/${action}`, values),
    {
      refreshes: [ACCOUNT],
      inlineErrors: true,
      onSuccess: (answer) => {
        close();
        if (answer) show(<RecoveryCodesDialog codes={answer.recoveryCodes} />);
      },
    },
  );
  return (
    <AccountDialog
      {...dialog}
      danger={action === 'disable'}
      form={form}
      call={call}
      onSubmit={prove.mutateAsync}
    >
      {children}
      <OtpField takesRecoveryCode={action !== 'enable'} />
    </AccountDialog>
  );
}

function RecoveryCodesDialog({ codes }: { codes: string[] }) {
  const { close } = useOverlay();
  return (
    <Dialog
      title="保存恢复码"
      width={440}
      keyboard={false}
      closable={false}
      footer={
        <Button type="primary" onClick={close}>
          我已保存
        </Button>
      }
    >
      <RecoveryCodes codes={codes} />
    </Dialog>
  );
}
