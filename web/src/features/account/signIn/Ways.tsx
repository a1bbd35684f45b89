import { useQuery } from '@tanstack/react-query';
import { Switch, Tag } from 'antd';
import { useCan, useMe } from '../../../api/auth';
import { client } from '../../../api/client';
import { signInOptions } from '../../../api/signIn';
import type { SignInSettings } from '../../../api/types';
import { useCommand } from '../../../api/useCommand';
import { ConfirmDialog } from '../../../ui/ConfirmDialog';
import { Loaded } from '../../../ui/Loaded';
import { useOverlay, useShow } from '../../../ui/overlays';
import styles from '../account.module.css';
import { Line, Lines } from '../Lines';

const SETTINGS = 'sys/signIn/settings';
const PLATFORM_ID = 0;

const saveSettings = (changes: object) => client.post('sys/signIn/saveSettings', changes);
const feedback = { refreshes: [SETTINGS], success: '已保存' };

export function Ways() {
  const show = useShow();
  const { tenantId } = useMe().branding;
  const settings = useQuery({
    queryKey: [SETTINGS],
    queryFn: () => client.get<SignInSettings>(SETTINGS),
  });
  const channels = useQuery(signInOptions(tenantId)).data?.channels;
  const save = useCommand(saveSettings, feedback);
  // Also while the last change is read back, so that the next is not made on stale roles.
  const disabled = !useCan('sys/signIn:configure') || save.isPending || settings.isFetching;
  const lacksSms = channels?.sms === false;
  const ways = [
    {
      name: 'phoneLogin',
      title: '短信登录',
      text: '绑定了手机号的用户可以凭验证码登录',
      isIdle: lacksSms,
    },
    {
      name: 'passwordRecovery',
      title: '找回密码',
      text: '用户凭短信或邮件验证码自行重置密码',
      isIdle: lacksSms && !channels.mail,
    },
    {
      name: 'registration',
      title: '开放注册',
      text: '任何人都可以申请账号，在「注册审批」中通过后才能登录',
      isIdle: lacksSms,
    },
  ] as const;

  return (
    <Loaded query={settings}>
      {({ roles, ...chosen }) => {
        const required = roles.filter((role) => role.required).map(({ id }) => id);
        return (
          <div className={styles.narrow}>
            <Lines label="登录方式">
              {ways
                .filter(({ name }) => name !== 'registration' || tenantId !== PLATFORM_ID)
                .map(({ name, title, text, isIdle }) => (
                  <Line
                    key={name}
                    title={title}
                    text={text}
                    tag={isIdle && <Tag color="orange">配置「发送设置」后生效</Tag>}
                  >
                    <Switch
                      aria-label={title}
                      disabled={disabled}
                      checked={chosen[name]}
                      onChange={(on) => save.mutate({ [name]: on })}
                    />
                  </Line>
                ))}
            </Lines>
            <h2 className={styles.section}>要求两步验证的角色</h2>
            <p className={styles.hint}>
              这些角色的成员无论用哪种方式登录，都要再输入动态码。其他用户可以自愿开启。
            </p>
            <Lines label="要求两步验证的角色">
              {roles.map((role) => (
                <Line
                  key={role.id}
                  title={role.name}
                  text={
                    role.members === 0
                      ? '没有成员'
                      : `${role.members} 位成员，${role.enrolled} 位已开启`
                  }
                >
                  <Switch
                    aria-label={`要求${role.name}两步验证`}
                    disabled={disabled}
                    checked={role.required}
                    onChange={(on) =>
                      on
                        ? show(<RequireDialog role={role} others={required} />)
                        : save.mutate({ twoStepRoleIds: required.filter((id) => id !== role.id) })
                    }
                  />
                </Line>
              ))}
            </Lines>
          </div>
        );
      }}
    </Loaded>
  );
}

function RequireDialog({
  role,
  others,
}: {
  role: SignInSettings['roles'][number];
  others: string[];
}) {
  const { close } = useOverlay();
  const require = useCommand(() => saveSettings({ twoStepRoleIds: [...others, role.id] }), {
    ...feedback,
    onSuccess: close,
    inlineErrors: true,
  });
  const lacking = role.members - role.enrolled;
  return (
    <ConfirmDialog title={`要求「${role.name}」两步验证`} okText="要求开启" command={require}>
      {lacking > 0
        ? `还没有开启的 ${lacking} 位成员会立即退出登录（您当前的登录除外），并在下次登录时设置验证器。`
        : '以后加入这个角色的成员，会在登录时设置验证器。'}
    </ConfirmDialog>
  );
}
