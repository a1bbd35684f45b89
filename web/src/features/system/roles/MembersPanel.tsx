import { TeamOutlined } from '@ant-design/icons';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Button, Flex, Popconfirm, Select, Table } from 'antd';
import { useState } from 'react';
import { ME, useCan } from '../../../api/auth';
import { resourceApi } from '../../../api/resource';
import type { Row } from '../../../api/rows';
import { useCommand } from '../../../api/useCommand';
import { asStrings } from '../../../resource/fields/values';
import { Loaded } from '../../../ui/Loaded';
import { Panel } from '../../../ui/Panel';
import { Placeholder } from '../../../ui/Placeholder';
import { useDebounced } from '../../../ui/useDebounced';
import { addMembers, membersQuery, ROLES, removeMember, USERS } from './api';

const PAGE_SIZE = 10;
const refreshes = [USERS, ROLES, ME];

export function MembersPanel({ role }: { role: Row }) {
  const roleId = String(role.id);
  const canEdit = useCan('sys/user:edit');
  const [pageNo, setPageNo] = useState(1);
  const members = useQuery({
    ...membersQuery({ roleId, pageNo, pageSize: PAGE_SIZE }),
    placeholderData: keepPreviousData,
  });
  const remove = useCommand((user: Row) => removeMember(roleId, user.id), {
    refreshes,
    success: '已移除',
    onSuccess: () => members.data?.records.length === 1 && setPageNo(Math.max(pageNo - 1, 1)),
  });

  return (
    <Panel title={`「${role.roleName}」的成员`}>
      <Flex vertical gap={16}>
        {canEdit && <AddMembers roleId={roleId} />}
        <Loaded query={members}>
          {({ records, total }) => (
            <Table<Row>
              size="middle"
              rowKey="id"
              dataSource={records}
              pagination={{
                total,
                current: pageNo,
                pageSize: PAGE_SIZE,
                hideOnSinglePage: true,
                showSizeChanger: false,
                onChange: setPageNo,
              }}
              locale={{
                emptyText: (
                  <Placeholder
                    icon={<TeamOutlined />}
                    title="还没有成员"
                    hint={canEdit && '在上方搜索用户，把他们加入这个角色。'}
                  />
                ),
              }}
              columns={[
                { title: '账号', dataIndex: 'username' },
                { title: '姓名', dataIndex: 'realname' },
                { title: '状态', dataIndex: 'status_dictText' },
                {
                  title: '操作',
                  width: 80,
                  align: 'center',
                  hidden: !canEdit,
                  render: (_, user) => (
                    <Popconfirm
                      title={`把「${user.realname}」移出该角色？`}
                      placement="topRight"
                      onConfirm={() => remove.mutate(user)}
                    >
                      <Button type="link" size="small" danger>
                        移除
                      </Button>
                    </Popconfirm>
                  ),
                },
              ]}
            />
          )}
        </Loaded>
      </Flex>
    </Panel>
  );
}

function AddMembers({ roleId }: { roleId: string }) {
  const [chosen, setChosen] = useState<string[]>([]);
  const [search, setSearch] = useState('');
  const keyword = useDebounced(search.trim());
  const users = useQuery({
    ...resourceApi(USERS).list({ keyword, pageSize: 50 }),
    placeholderData: keepPreviousData,
  });
  const add = useCommand(() => addMembers(roleId, chosen), {
    refreshes,
    success: '已添加',
    onSuccess: () => setChosen([]),
  });

  return (
    <Flex gap={8}>
      <Select
        aria-label="要添加的用户"
        mode="multiple"
        placeholder="搜索账号或姓名"
        style={{ flex: 1, minWidth: 0 }}
        showSearch={{ filterOption: false, onSearch: setSearch }}
        loading={users.isFetching}
        notFoundContent={users.error?.message ?? '没有匹配的用户'}
        options={users.data?.records.map((user) => ({
          value: String(user.id),
          label: `${user.realname}（${user.username}）`,
          disabled: asStrings(user.selectedroles).includes(roleId),
        }))}
        value={chosen}
        onChange={(ids) => {
          setChosen(ids);
          setSearch('');
        }}
      />
      <Button
        type="primary"
        disabled={chosen.length === 0}
        loading={add.isPending}
        onClick={() => add.mutate()}
      >
        添加
      </Button>
    </Flex>
  );
}
