import { useQuery } from '@tanstack/react-query';
import { Typography } from 'antd';
import { client } from '../../../api/client';
import { Loaded } from '../../../ui/Loaded';
import { Page } from '../../../ui/Page';
import type { TenantPlan } from '../types';
import { PlanView } from './PlanView';

export default function PlanPage() {
  const plan = useQuery({
    queryKey: ['sys/plan', 'mine'],
    queryFn: () => client.get<TenantPlan>('sys/plan/mine'),
  });
  return (
    <Page
      title="套餐与用量"
      aside={<Typography.Text type="secondary">如需续期或升级，请联系平台管理员。</Typography.Text>}
    >
      <Loaded query={plan}>{(loaded) => <PlanView plan={loaded} />}</Loaded>
    </Page>
  );
}
