import { useQuery } from '@tanstack/react-query';
import { Loaded } from '../../../ui/Loaded';
import { Page } from '../../../ui/Page';
import { MailDialog, SmsDialog } from './AccountDialogs';
import { type MailSettings, SECURITIES, type SmsSettings, settingsQuery } from './api';
import { ChannelCard } from './ChannelCard';
import styles from './Settings.module.css';

const mailDetails = ({ host, port, security, username, fromAddress }: MailSettings) => [
  { label: '服务器', value: `${host}:${port}` },
  { label: '加密方式', value: SECURITIES[security].label },
  { label: '账号', value: username },
  { label: '发件邮箱', value: fromAddress },
];

const smsDetails = ({ accessKeyId, signName, codeTemplate, endpoint }: SmsSettings) => [
  { label: 'AccessKey ID', value: accessKeyId },
  { label: '短信签名', value: signName },
  { label: '验证码模板', value: codeTemplate },
  { label: '服务地址', value: endpoint ?? '阿里云的默认地址' },
];

export default function SettingsPage() {
  const settings = useQuery(settingsQuery);
  return (
    <Page title="发送设置">
      <Loaded query={settings}>
        {({ mail, mailSource, sms, smsSource }) => (
          <div className={styles.cards}>
            <ChannelCard
              channel="Mail"
              source={mailSource}
              details={mail && mailDetails(mail)}
              editor={<MailDialog saved={mail} />}
            />
            <ChannelCard
              channel="Sms"
              source={smsSource}
              details={sms && smsDetails(sms)}
              editor={<SmsDialog saved={sms} />}
            />
          </div>
        )}
      </Loaded>
    </Page>
  );
}
