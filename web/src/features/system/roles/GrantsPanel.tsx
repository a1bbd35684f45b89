import { useQuery } from '@tanstack/react-query';
import { Alert, Button, Flex, Typography } from 'antd';
import { useState } from 'react';
import { ME } from '../../../api/auth';
import type { Row } from '../../../api/rows';
import { useCommand } from '../../../api/useCommand';
import { Loaded } from '../../../ui/Loaded';
import { useOverlay } from '../../../ui/overlays';
import { Panel } from '../../../ui/Panel';
import { grantsQuery, ROLES, saveGrants } from './api';
import { GrantTree } from './GrantTree';
import type { Grants } from './grants';

export function GrantsPanel({ role }: { role: Row }) {
  const { close } = useOverlay();
  const roleId = String(role.id);
  const stored = useQuery(grantsQuery(roleId));
  const before = stored.data?.granted ?? [];
  const [edited, setEdited] = useState<Grants>();
  const grants = edited ?? new Set(before);
  const added = [...grants].filter((key) => !before.includes(key)).length;
  const removed = before.filter((key) => !grants.has(key)).length;
  const isDirty = added + removed > 0;

  // The user may hold this role, so their own menu may change too.
  const save = useCommand(() => saveGrants(roleId, before, [...grants]), {
    refreshes: [ROLES, ME],
    success: '权限已保存，立即生效',
    onSuccess: close,
  });

  return (
    <Panel
      title={`为「${role.roleName}」授权`}
      size={820}
      keyboard={!isDirty}
      mask={{ closable: !isDirty }}
      footer={
        <Flex align="center" gap={8}>
          <Typography.Text type="secondary" style={{ flex: 1 }}>
            {isDirty && `新增 ${added} 项，收回 ${removed} 项`}
          </Typography.Text>
          <Button onClick={close}>取消</Button>
          <Button
            type="primary"
            disabled={!isDirty}
            loading={save.isPending}
            onClick={() => save.mutate()}
          >
            保存
          </Button>
        </Flex>
      }
    >
      <Flex vertical gap={16}>
        <Alert
          type="info"
          showIcon
          title={`勾选页面即可查看，再按需勾选操作和敏感字段。能看到哪些记录由数据范围决定，该角色为「${role.scope_dictText}」。`}
        />
        <Loaded query={stored}>
          {({ tree }) => <GrantTree nodes={tree} grants={grants} onChange={setEdited} />}
        </Loaded>
      </Flex>
    </Panel>
  );
}
