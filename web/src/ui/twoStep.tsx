import { DownloadOutlined } from '@ant-design/icons';
import { Button, Form, Input, QRCode } from 'antd';
import { Copyable } from './Copyable';
import styles from './twoStep.module.css';

export function AuthenticatorSetup({ secret, uri }: { secret: string; uri: string }) {
  return (
    <>
      <p className={styles.text}>
        用手机上的验证器应用（如腾讯身份验证器、Microsoft
        Authenticator）扫码，再输入它显示的动态码。
      </p>
      <QRCode
        className={styles.qr}
        value={uri}
        type="svg"
        size={184}
        errorLevel="L"
        aria-label="验证器二维码"
      />
      <p className={styles.text}>无法扫码时，可以在应用中手动输入密钥：</p>
      <Copyable label="密钥">{secret}</Copyable>
    </>
  );
}

/** A form's field `otp`. */
export function OtpField({ takesRecoveryCode }: { takesRecoveryCode: boolean }) {
  return (
    <Form.Item
      name="otp"
      label="动态码"
      extra={takesRecoveryCode && '手机不在身边时，可以输入一个恢复码'}
      rules={[{ required: true, whitespace: true, message: '请输入动态码' }]}
    >
      <Input
        autoFocus={takesRecoveryCode}
        autoComplete="one-time-code"
        autoCapitalize="none"
        inputMode={takesRecoveryCode ? 'text' : 'numeric'}
        placeholder="6 位数字"
      />
    </Form.Item>
  );
}

export function RecoveryCodes({ codes }: { codes: string[] }) {
  return (
    <>
      <p className={styles.text}>
        手机丢失时，可以用恢复码代替动态码，每个只能用一次。它们只显示这一次，请妥善保存。
      </p>
      <ul className={styles.codes} aria-label="恢复码">
        {codes.map((code) => (
          <li key={code}>{code}</li>
        ))}
      </ul>
      <Button
        block
        icon={<DownloadOutlined aria-hidden />}
        download="恢复码.txt"
        href={`data:text/plain,${encodeURIComponent(codes.join('\r\n'))}`}
      >
        下载恢复码
      </Button>
    </>
  );
}
