import { Alert, Button, Form } from 'antd';
import { useState } from 'react';
import type { Demand } from '../../api/signIn';
import type { LoginOut, TwoStepLoginOut } from '../../api/types';
import { useFormCall } from '../../api/useFormCall';
import { Problem } from '../../ui/Problem';
import { AuthenticatorSetup, OtpField, RecoveryCodes } from '../../ui/twoStep';
import styles from './forms.module.css';
import type { LoginTenant } from './useLoginTenant';
import { VisitorForm } from './VisitorForm';

interface Props {
  tenant: LoginTenant;
  demand: Demand;
  onPassed: (login: LoginOut) => void;
  onBack: () => void;
}

export default function SecondStep({ tenant, demand, onPassed, onBack }: Props) {
  const { pendingToken, enrolment } = demand;
  const [form] = Form.useForm<{ otp: string }>();
  const call = useFormCall(form);
  const [enrolled, setEnrolled] = useState<TwoStepLoginOut>();

  async function verify(otp: string) {
    const login = await tenant.post<TwoStepLoginOut>('sys/twoStepLogin', { pendingToken, otp });
    if (login.recoveryCodes) setEnrolled(login);
    else onPassed(login);
  }

  if (enrolled?.recoveryCodes) {
    return (
      <>
        <h1 className={styles.title}>保存恢复码</h1>
        <RecoveryCodes codes={enrolled.recoveryCodes} />
        <Button
          className={styles.submit}
          type="primary"
          size="large"
          block
          onClick={() => onPassed(enrolled)}
        >
          我已保存，进入系统
        </Button>
      </>
    );
  }
  return (
    <>
      <h1 className={styles.title}>两步验证</h1>
      {enrolment && (
        <>
          <Alert
            className={styles.alert}
            type="info"
            showIcon
            title="您的角色要求两步验证，请先开启。"
          />
          <AuthenticatorSetup {...enrolment} />
        </>
      )}
      <VisitorForm
        form={form}
        name="secondStep"
        submitText="验证"
        isPending={call.isPending}
        onFinish={({ otp }) => call.submit(() => verify(otp))}
      >
        <Problem>{call.problem}</Problem>
        <OtpField takesRecoveryCode={!enrolment} />
      </VisitorForm>
      <Button className={styles.submit} type="link" block onClick={onBack}>
        返回登录
      </Button>
    </>
  );
}
