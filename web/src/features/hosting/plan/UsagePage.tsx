import { SyncOutlined } from '@ant-design/icons';
import { useQueryClient } from '@tanstack/react-query';
import { App, Button } from 'antd';
import { useEffect, useState } from 'react';
import { useCan } from '../../../api/auth';
import { client } from '../../../api/client';
import { isActive } from '../../../api/jobs';
import type { Row } from '../../../api/rows';
import type { Job } from '../../../api/types';
import { useCommand } from '../../../api/useCommand';
import { useJob } from '../../../resource/jobs/useJob';
import { ResourceList } from '../../../resource/ResourceList';
import { formatCount } from '../../../ui/format';
import { useShow } from '../../../ui/overlays';
import { Fill } from '../Cards';
import { PlanPanel } from './PlanPanel';

const BASE = 'sys/tenantUsage';

const against = (field: string, limitField: string, label: string) => (row: Row) => {
  const [used, limit] = [row[field], row[limitField]];
  if (typeof used !== 'number' || typeof limit !== 'number') return undefined;
  return (
    <>
      <div>
        {formatCount(used)} / {formatCount(limit)}
      </div>
      <Fill label={label} used={used} limit={limit} />
    </>
  );
};

export default function UsagePage() {
  const show = useShow();
  const canMeasure = useCan(`${BASE}:measure`);
  const canSeePlans = useCan('sys/tenant:view');
  return (
    <ResourceList
      base={BASE}
      actions={canMeasure && <MeasureButton />}
      renderers={{
        users: against('users', 'maxUsers', '用户用量'),
        machines: against('machines', 'maxMachines', '机器用量'),
        storageMb: against('storageMb', 'maxStorageMb', '存储用量'),
      }}
      rowActions={(tenant) =>
        canSeePlans ? [{ title: '明细', onClick: () => show(<PlanPanel tenant={tenant} />) }] : []
      }
    />
  );
}

function MeasureButton() {
  const [job, setJob] = useState<Job | null>(null);
  const start = useCommand(() => client.post<Job>(`${BASE}/measure`), { onSuccess: setJob });
  if (job) return <Measuring started={job} setJob={setJob} />;
  return (
    <Button
      type="primary"
      icon={<SyncOutlined aria-hidden />}
      loading={start.isPending}
      onClick={() => start.mutate()}
    >
      重新统计
    </Button>
  );
}

function Measuring({ started, setJob }: { started: Job; setJob: (job: null) => void }) {
  const { job } = useJob(started);
  const { message } = App.useApp();
  const queryClient = useQueryClient();

  useEffect(() => {
    if (isActive(job)) return;
    const missed = (job.result as { unreachable: string[] } | null)?.unreachable ?? [];
    if (job.status === 'failed') message.error(job.error);
    else if (missed.length > 0) message.warning(`连不上这些租户的数据库：${missed.join('、')}`, 8);
    else message.success('用量已更新');
    void queryClient.invalidateQueries({ queryKey: [BASE] });
    setJob(null);
  }, [job, message, queryClient, setJob]);

  return (
    <Button type="primary" loading>
      统计中{job.total ? ` ${job.done} / ${job.total}` : ''}
    </Button>
  );
}
