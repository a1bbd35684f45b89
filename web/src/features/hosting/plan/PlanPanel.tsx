import { useQuery } from '@tanstack/react-query';
import { Typography } from 'antd';
import { client } from '../../../api/client';
import type { Row } from '../../../api/rows';
import { Loaded } from '../../../ui/Loaded';
import { Panel } from '../../../ui/Panel';
import type { TenantPlan } from '../types';
import { PlanView } from './PlanView';

export function PlanPanel({ tenant: { id, name } }: { tenant: Row }) {
  const query = useQuery({
    queryKey: ['sys/tenant', 'plan', id],
    queryFn: () => client.get<TenantPlan>('sys/tenant/plan', { id }),
  });
  return (
    <Panel title={`「${name}」的套餐与用量`}>
      <Loaded query={query}>
        {(plan) => (
          <>
            <Typography.Paragraph type="secondary">
              最近活动：{plan.lastActiveAt ?? '还没有人访问过'}
            </Typography.Paragraph>
            <PlanView plan={plan} />
          </>
        )}
      </Loaded>
    </Panel>
  );
}
