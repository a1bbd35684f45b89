import { useQuery } from '@tanstack/react-query';
import { useEffect } from 'react';
import { useList } from '../../../resource/list/useList';
import { ResourceList } from '../../../resource/ResourceList';
import { useShow } from '../../../ui/overlays';
import styles from '../Configuration.module.css';
import { isUnfinished, kindsQuery, POLL_MS, SCHEDULES } from './api';
import { CronInput } from './CronInput';
import { KindSelect, ParameterInput } from './KindInputs';
import { RunsPanel } from './RunsPanel';

const form = {
  controls: { jobClassName: KindSelect, parameter: ParameterInput, cronExpression: CronInput },
};

export default function SchedulesPage() {
  const show = useShow();
  const { data: kinds } = useQuery(kindsQuery);
  const { rows, query } = useList(SCHEDULES);
  const isBusy = rows.some(({ lastStatus }) => isUnfinished(lastStatus));
  useEffect(() => {
    if (!isBusy) return;
    const timer = setInterval(() => query.refetch({ cancelRefetch: false }), POLL_MS);
    return () => clearInterval(timer);
  }, [isBusy, query.refetch]);

  return (
    <ResourceList
      base={SCHEDULES}
      form={form}
      renderers={{
        jobClassName: (row) => kinds?.find(({ name }) => name === row.jobClassName)?.title,
        cronExpression: (row) => <span className={styles.code}>{String(row.cronExpression)}</span>,
      }}
      rowActions={(row) => [
        { title: '执行记录', onClick: () => show(<RunsPanel schedule={row} />) },
      ]}
    />
  );
}
