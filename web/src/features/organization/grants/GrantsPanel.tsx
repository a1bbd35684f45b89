import { LockOutlined } from '@ant-design/icons';
import { useQuery } from '@tanstack/react-query';
import { Alert, Button, Flex, Typography } from 'antd';
import { useState } from 'react';
import { ME } from '../../../api/auth';
import { client } from '../../../api/client';
import { useCommand } from '../../../api/useCommand';
import { Loaded } from '../../../ui/Loaded';
import { useOverlay } from '../../../ui/overlays';
import { Panel } from '../../../ui/Panel';
import { Placeholder } from '../../../ui/Placeholder';
import { grantsQuery, type Holder } from './api';
import { GrantTree } from './GrantTree';
import type { Grants } from './grants';

/** A set that starts as `stored`, and how it has come to differ. */
function useTicks(stored: string[] = []) {
  const [edited, set] = useState<Grants>();
  const now = edited ?? new Set(stored);
  const added = [...now].filter((key) => !stored.includes(key));
  const removed = stored.filter((key) => !now.has(key));
  return { stored, now, set, added, removed, changes: added.length + removed.length };
}

export function GrantsPanel({ holder }: { holder: Holder }) {
  const { close } = useOverlay();
  const stored = useQuery(grantsQuery(holder));
  const grants = useTicks(stored.data?.granted);
  const ticks = useTicks(stored.data?.ticked);
  const isDirty = grants.changes + ticks.changes > 0;
  const summary = [
    grants.changes > 0 && `新增 ${grants.added.length} 项，收回 ${grants.removed.length} 项`,
    ticks.changes > 0 && `数据规则变更 ${ticks.changes} 条`,
  ];

  const save = useCommand(
    () =>
      client.post(holder.calls.save, {
        ...holder.ids,
        permissionIds: [...grants.now].join(','),
        lastpermissionIds: grants.stored.join(','),
        tickedRuleIds: ticks.added,
        untickedRuleIds: ticks.removed,
      }),
    // The user may hold this role, so their own menu may change too.
    { refreshes: [holder.base, ME], success: '权限已保存，立即生效', onSuccess: close },
  );

  return (
    <Panel
      title={`为「${holder.name}」授权`}
      size={820}
      keyboard={!isDirty}
      mask={{ closable: !isDirty }}
      footer={
        <Flex align="center" gap={8}>
          <Typography.Text type="secondary" style={{ flex: 1 }}>
            {summary.filter(Boolean).join('；')}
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
        <Alert type="info" showIcon title={holder.advice} />
        <Loaded query={stored}>
          {({ tree, rules, inherited }) =>
            tree.length === 0 ? (
              <Placeholder
                icon={<LockOutlined />}
                title="该部门还没有任何权限"
                hint="请管理员先在「部门管理」中为部门授权。"
              />
            ) : (
              <GrantTree
                nodes={tree}
                grants={grants.now}
                onChange={grants.set}
                ruling={{ rules, inherited, ticked: ticks.now, onChange: ticks.set }}
              />
            )
          }
        </Loaded>
      </Flex>
    </Panel>
  );
}
