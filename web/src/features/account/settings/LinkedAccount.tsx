import { Button, Form, Tag } from 'antd';
import { client } from '../../../api/client';
import { beginVisit } from '../../../api/signIn';
import type { AccountOverview, Departure } from '../../../api/types';
import { useCommand } from '../../../api/useCommand';
import { useFormCall } from '../../../api/useFormCall';
import { ConfirmDialog } from '../../../ui/ConfirmDialog';
import { useOverlay, useShow } from '../../../ui/overlays';
import { AccountDialog, CurrentPasswordField } from '../AccountDialog';
import { ACCOUNT, settingsTab } from '../api';
import { Line } from '../Lines';

interface Props {
  link: AccountOverview['links'][number];
}

export function LinkedAccount({ link }: Props) {
  const show = useShow();
  if (link.label !== null) {
    return (
      <Line
        title={link.name}
        tag={<Tag color="green">已关联</Tag>}
        text={`可以用「${link.label}」登录`}
      >
        <Button onClick={() => show(<UnlinkDialog link={link} />)}>解除关联</Button>
      </Line>
    );
  }
  // The provider returns to that site, and only the tab that set out can finish.
  const isHere = link.siteUrl === location.origin;
  return (
    <Line
      title={link.name}
      text={isHere ? '关联后可以用它登录本系统' : `请从 ${link.siteUrl} 登录后再关联`}
    >
      <Button disabled={!isHere} onClick={() => show(<LinkDialog link={link} />)}>
        关联
      </Button>
    </Line>
  );
}

function LinkDialog({ link: { provider, name } }: Props) {
  const [form] = Form.useForm<{ password: string }>();
  const call = useFormCall(form);

  async function depart({ password }: { password: string }) {
    const departure = await client.post<Departure>('account/startLink', { provider, password });
    location.assign(beginVisit(departure, { linking: true, redirect: settingsTab('security') }));
  }

  return (
    <AccountDialog
      title={`关联${name}`}
      okText={`前往${name}`}
      form={form}
      call={call}
      onSubmit={depart}
    >
      <CurrentPasswordField />
    </AccountDialog>
  );
}

function UnlinkDialog({ link: { provider, name, label } }: Props) {
  const { close } = useOverlay();
  const unlink = useCommand(() => client.post('account/unlink', { provider }), {
    refreshes: [ACCOUNT],
    success: '已解除关联',
    onSuccess: close,
    inlineErrors: true,
  });
  return (
    <ConfirmDialog title={`解除与${name}的关联`} okText="解除关联" danger command={unlink}>
      解除后不能再用「{label}」登录本系统。
    </ConfirmDialog>
  );
}
