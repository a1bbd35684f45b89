import { Alert, Button, Flex, Input, Space, Tag, Typography } from 'antd';
import { type ReactNode, useState } from 'react';
import { useCan, useMe } from '../../../api/auth';
import { useCommand } from '../../../api/useCommand';
import { ConfirmDialog } from '../../../ui/ConfirmDialog';
import { type Detail, DetailList } from '../../../ui/DetailList';
import { useOverlay, useShow } from '../../../ui/overlays';
import { MESSAGES } from '../sent/api';
import { SmsSimulator } from '../sent/SmsSimulator';
import { type Channel, removeAccount, SETTINGS, type Source, testAccount } from './api';
import styles from './Settings.module.css';

const PLATFORM_ID = 0;

const WORDS = {
  Mail: { title: '邮件', account: '邮件服务器', address: '邮箱', own: 'email' },
  Sms: { title: '短信', account: '短信账号', address: '手机号', own: 'phone' },
} as const;

const SOURCES: Record<Source, { tag: string; color: string; hint?: string }> = {
  own: { tag: '已配置', color: 'green' },
  platform: {
    tag: '平台提供',
    color: 'blue',
    hint: '正在通过平台发送，无需设置。也可以改用自己的。',
  },
  simulator: {
    tag: '沙箱模拟器',
    color: 'purple',
    hint: '沙箱不会真的发出短信，内容在模拟器中查看。',
  },
  none: { tag: '未配置', color: 'orange', hint: '现在发不出去。设置之后，失败的消息可以重发。' },
};

interface Props {
  channel: Channel;
  source: Source;
  /** The tenant's own settings, if it has any. */
  details?: Detail[] | null;
  editor: ReactNode;
}

export function ChannelCard({ channel, source, details, editor }: Props) {
  const show = useShow();
  const canEdit = useCan(`${SETTINGS}:edit`) && source !== 'simulator';
  const canTest = useCan(`${SETTINGS}:test`) && source !== 'none';
  const canRead = useCan(`${MESSAGES}:view`) && source === 'simulator';
  const { title, account } = WORDS[channel];
  const { tag, color, hint } = SOURCES[source];

  return (
    <section className={styles.card} aria-label={title}>
      <Flex align="center" gap={8}>
        <h2>{title}</h2>
        <Tag color={color}>{tag}</Tag>
      </Flex>
      {details ? (
        <DetailList columns={1} items={details} />
      ) : (
        <Typography.Text type="secondary">{hint}</Typography.Text>
      )}
      <Flex wrap gap={8}>
        {canEdit && (
          <Button type={source === 'none' ? 'primary' : 'default'} onClick={() => show(editor)}>
            {details ? '修改' : `设置${account}`}
          </Button>
        )}
        {canEdit && details && (
          <Button danger onClick={() => show(<RemoveDialog channel={channel} />)}>
            清除
          </Button>
        )}
        {canRead && <Button onClick={() => show(<SmsSimulator />)}>短信模拟器</Button>}
      </Flex>
      {/* An outcome says nothing of the settings that follow it. */}
      {canTest && <Test key={JSON.stringify(details)} channel={channel} />}
    </section>
  );
}

function Test({ channel }: { channel: Channel }) {
  const { address, own } = WORDS[channel];
  const [receiver, setReceiver] = useState(useMe().user[own] ?? '');
  const test = useCommand(() => testAccount(channel, receiver), {
    refreshes: [MESSAGES],
    inlineErrors: true,
  });
  const outcome = test.error?.message ?? test.data?.result;

  return (
    <form
      className={styles.test}
      onSubmit={(event) => {
        event.preventDefault();
        if (!test.isPending) test.mutate();
      }}
    >
      <Space.Compact>
        <Input
          aria-label={`接收测试的${address}`}
          placeholder={`接收测试的${address}`}
          value={receiver}
          onChange={({ target }) => setReceiver(target.value)}
        />
        <Button htmlType="submit" disabled={!receiver.trim()} loading={test.isPending}>
          发送测试
        </Button>
      </Space.Compact>
      {outcome && <Alert showIcon type={test.data?.sent ? 'success' : 'error'} title={outcome} />}
    </form>
  );
}

function RemoveDialog({ channel }: { channel: Channel }) {
  const { close } = useOverlay();
  const { title, account } = WORDS[channel];
  const isPlatform = useMe().branding.tenantId === PLATFORM_ID;
  const remove = useCommand(() => removeAccount(channel), {
    refreshes: [SETTINGS],
    success: '已清除',
    onSuccess: close,
    inlineErrors: true,
  });
  return (
    <ConfirmDialog title={`清除${account}`} okText="清除" danger command={remove}>
      {isPlatform
        ? `没有自己设置${account}的企业都将发不出${title}。`
        : `之后改用平台的${account}。如果平台没有设置，${title}将发不出去。`}
    </ConfirmDialog>
  );
}
