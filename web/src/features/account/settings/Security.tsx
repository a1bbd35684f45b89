import { useQuery } from '@tanstack/react-query';
import { Button, Tag } from 'antd';
import { useMe } from '../../../api/auth';
import { signInOptions } from '../../../api/signIn';
import type { AccountOverview } from '../../../api/types';
import { useShow } from '../../../ui/overlays';
import { Line, Lines } from '../Lines';
import { PasswordDialog } from '../PasswordDialog';
import { ContactDialog } from './ContactDialog';
import { LinkedAccount } from './LinkedAccount';
import { DisableDialog, EnableDialog, RenewDialog } from './twoStepDialogs';

export function Security({ account }: { account: AccountOverview }) {
  const show = useShow();
  const channels = useQuery(signInOptions(useMe().branding.tenantId)).data?.channels;
  const { enabled, required, recoveryCodesLeft } = account.twoStep;
  const contacts = [
    { label: '手机号', current: account.phone, service: '短信', canSend: channels?.sms },
    { label: '邮箱', current: account.email, service: '邮件', canSend: channels?.mail },
  ] as const;

  return (
    <Lines label="安全设置">
      <Line title="登录密码" text="修改后，其他设备会退出登录">
        <Button onClick={() => show(<PasswordDialog />)}>修改</Button>
      </Line>
      {contacts.map(({ label, current, service, canSend }) => (
        <Line
          key={label}
          title={label}
          text={`${current ?? '未绑定'}${canSend === false ? `。企业还没有开通${service}服务，变更请联系管理员` : ''}`}
        >
          <Button disabled={!canSend} onClick={() => show(<ContactDialog label={label} />)}>
            {current ? '更换' : '绑定'}
          </Button>
        </Line>
      ))}
      <Line
        title="两步验证"
        tag={
          enabled ? (
            <Tag color="green">已开启</Tag>
          ) : (
            required && <Tag color="orange">角色要求开启</Tag>
          )
        }
        text={
          enabled
            ? `还有 ${recoveryCodesLeft} 个恢复码${required ? '。您的角色要求开启，更换手机请联系管理员重置' : ''}`
            : '登录时还要输入手机上的动态码，密码泄露也不怕'
        }
      >
        {enabled ? (
          <Button onClick={() => show(<RenewDialog />)}>更新恢复码</Button>
        ) : (
          <Button type="primary" onClick={() => show(<EnableDialog />)}>
            开启
          </Button>
        )}
        {enabled && !required && <Button onClick={() => show(<DisableDialog />)}>关闭</Button>}
      </Line>
      {account.links.map((link) => (
        <LinkedAccount key={link.provider} link={link} />
      ))}
    </Lines>
  );
}
