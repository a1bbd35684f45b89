import { Button, DatePicker, Flex, Form, Input, Select, Upload } from 'antd';
import dayjs, { type Dayjs } from 'dayjs';
import { ME } from '../../../api/auth';
import { client } from '../../../api/client';
import { ApiError } from '../../../api/errors';
import { upload } from '../../../api/files';
import type { AccountOverview } from '../../../api/types';
import { useCommand } from '../../../api/useCommand';
import { useFormCall } from '../../../api/useFormCall';
import { DATE_FORMAT, formatBytes } from '../../../ui/format';
import { Problem } from '../../../ui/Problem';
import styles from '../account.module.css';
import { ACCOUNT } from '../api';
import { OwnAvatar } from '../OwnAvatar';

const MAX_AVATAR_BYTES = 2 * 2 ** 20;
const SEXES = [
  { value: 1, label: '男' },
  { value: 2, label: '女' },
];
const refreshes = [ACCOUNT, ME];

interface Details {
  nickname?: string;
  sex?: number;
  birthday?: Dayjs | null;
  telephone?: string;
}

export function Profile({ account }: { account: AccountOverview }) {
  const [form] = Form.useForm<Details>();
  const call = useFormCall(form);
  const save = useCommand(
    ({ sex, birthday, ...texts }: Details) =>
      client.post('account/saveProfile', {
        ...texts,
        sex: sex ?? null,
        birthday: birthday?.format(DATE_FORMAT) ?? null,
      }),
    { refreshes, success: '资料已保存', inlineErrors: true },
  );

  return (
    <>
      <AvatarChoice account={account} />
      <Form
        form={form}
        name="profile"
        layout="vertical"
        style={{ maxWidth: 400 }}
        initialValues={{ ...account, birthday: account.birthday ? dayjs(account.birthday) : null }}
        onFinish={(details) => call.submit(() => save.mutateAsync(details))}
      >
        <Problem>{call.problem}</Problem>
        <Form.Item label="姓名" htmlFor="profile_realname" extra="姓名、登录账号和角色由管理员维护">
          <Input id="profile_realname" disabled value={account.realname} />
        </Form.Item>
        <Form.Item name="nickname" label="昵称">
          <Input placeholder="显示在页面右上角" />
        </Form.Item>
        <Form.Item name="sex" label="性别">
          <Select allowClear placeholder="请选择" options={SEXES} />
        </Form.Item>
        <Form.Item name="birthday" label="生日">
          <DatePicker style={{ width: '100%' }} maxDate={dayjs()} />
        </Form.Item>
        <Form.Item name="telephone" label="座机">
          <Input type="tel" />
        </Form.Item>
        <Button type="primary" htmlType="submit" loading={call.isPending}>
          保存
        </Button>
      </Form>
    </>
  );
}

function AvatarChoice({ account }: { account: AccountOverview }) {
  const change = useCommand(
    async (file: File) => {
      if (file.size > MAX_AVATAR_BYTES)
        throw new ApiError(`图片不能超过 ${formatBytes(MAX_AVATAR_BYTES)}`, 200);
      return upload('account/uploadAvatar', { file });
    },
    { refreshes, success: '头像已更新' },
  );
  const remove = useCommand(() => client.post('account/removeAvatar'), {
    refreshes,
    success: '头像已移除',
  });

  return (
    <Flex align="center" gap={16} style={{ margin: '4px 0 20px' }}>
      <OwnAvatar account={account} />
      <div>
        <Flex gap={8}>
          <Upload
            accept="image/png,image/jpeg,image/webp,image/gif"
            showUploadList={false}
            beforeUpload={(file) => {
              change.mutate(file);
              return Upload.LIST_IGNORE;
            }}
          >
            <Button loading={change.isPending}>更换头像</Button>
          </Upload>
          {account.avatarUrl && (
            <Button type="text" loading={remove.isPending} onClick={() => remove.mutate()}>
              移除
            </Button>
          )}
        </Flex>
        <p className={styles.hint} style={{ marginBottom: 0 }}>
          不超过 {formatBytes(MAX_AVATAR_BYTES)}，正方形效果最好
        </p>
      </div>
    </Flex>
  );
}
