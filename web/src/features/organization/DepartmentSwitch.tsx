import { ApartmentOutlined } from '@ant-design/icons';
import { useQuery, useQueryClient } from '@tanstack/react-query';
import { App, Button, Form, Select, Typography } from 'antd';
import { useAtom, useAtomValue } from 'jotai';
import { useEffect, useEffectEvent, useState } from 'react';
import { ME, useMe } from '../../api/auth';
import { client } from '../../api/client';
import { personalAtom } from '../../api/personalAtom';
import { sessionAtom } from '../../api/session';
import { useCommand } from '../../api/useCommand';
import { Dialog } from '../../ui/Dialog';
import { useOverlay, useShow } from '../../ui/overlays';
import { useDevice } from '../../ui/useDevice';
import type { Schemas } from './api';

type Own = Schemas['OwnDepartments'];

const SEVERAL = '您隶属于多部门，请选择当前所在部门';

const ownQuery = {
  queryKey: [ME, 'departments'],
  queryFn: () => client.get<Own>('sys/user/getCurrentUserDeparts'),
};

/** The session, known by its expiry, in which the user was last asked to choose. */
const askedAtom = personalAtom('department-prompt', { session: 0 });

/** For a user in several departments: shows the current one, and asks for it once at each sign-in. */
export function DepartmentSwitch() {
  const { user } = useMe();
  const { message } = App.useApp();
  const show = useShow();
  const isDesktop = useDevice() === 'desktop';
  const { data: own, refetch } = useQuery({ ...ownQuery, enabled: user.orgCode != null });
  const session = useAtomValue(sessionAtom)?.expiresAt ?? 0;
  const [asked, setAsked] = useAtom(askedAtom);
  const hasSeveral = (own?.list.length ?? 0) > 1;

  const prompt = useEffectEvent(() => {
    if (!own || asked.session === session) return;
    setAsked({ session });
    show(<SwitchDialog own={own} />);
  });
  useEffect(() => {
    if (hasSeveral) prompt();
  }, [hasSeveral]);

  async function open() {
    const { data: latest } = await refetch();
    if (latest?.list.length) show(<SwitchDialog own={latest} />);
    else message.warning('您尚未设置部门信息!');
  }

  if (!own || !hasSeveral) return null;
  const current = own.list.find(({ orgCode }) => orgCode === own.orgCode)?.departName;
  const label = `切换部门，当前为${current}`;
  return (
    <Button
      type="text"
      aria-label={label}
      title={label}
      icon={<ApartmentOutlined aria-hidden />}
      style={{ color: 'inherit' }}
      onClick={open}
    >
      {isDesktop && (
        <Typography.Text ellipsis style={{ maxWidth: '8em', color: 'inherit' }}>
          {current}
        </Typography.Text>
      )}
    </Button>
  );
}

function SwitchDialog({ own }: { own: Own }) {
  const { user } = useMe();
  const { close } = useOverlay();
  const queryClient = useQueryClient();
  const [orgCode, setOrgCode] = useState(own.chosen ? own.orgCode : null);
  const [isMissing, setMissing] = useState(false);
  const select = useCommand(
    () => client.put('sys/selectDepart', { orgCode, username: user.username }),
    {
      success: '已切换部门',
      onSuccess: () => {
        close();
        // Data rules can make any list depend on the department.
        void queryClient.invalidateQueries();
      },
    },
  );

  return (
    <Dialog
      title="部门切换"
      width={440}
      confirmLoading={select.isPending}
      onOk={() => (orgCode ? select.mutate() : setMissing(true))}
    >
      <Form layout="vertical">
        <Form.Item
          label="当前部门"
          htmlFor="current-department"
          required
          extra={SEVERAL}
          validateStatus={isMissing && !orgCode ? 'error' : undefined}
          help={isMissing && !orgCode ? '请选择部门' : undefined}
        >
          <Select
            id="current-department"
            placeholder="请选择"
            value={orgCode}
            onChange={setOrgCode}
            options={own.list.map((each) => ({ value: each.orgCode, label: each.path }))}
          />
        </Form.Item>
      </Form>
    </Dialog>
  );
}
