import { keepPreviousData, queryOptions } from '@tanstack/react-query';
import { client } from '../../../api/client';
import type { Paged, Row } from '../../../api/rows';
import type { ScheduleKind, ScheduleRun } from '../../../api/types';

export const SCHEDULES = 'sys/quartzJob';
export const POLL_MS = 1500;

export const isUnfinished = (status: unknown) => status === 'queued' || status === 'running';

export const kindsQuery = queryOptions({
  queryKey: ['sys/quartzJob/kinds'],
  queryFn: () => client.get<ScheduleKind[]>(`${SCHEDULES}/kinds`),
});

export const nextRunsQuery = (cronExpression: string) =>
  queryOptions({
    queryKey: ['sys/quartzJob/nextRuns', cronExpression],
    queryFn: () => client.get<string[]>(`${SCHEDULES}/nextRuns`, { cronExpression }),
    enabled: cronExpression !== '',
    placeholderData: cronExpression ? keepPreviousData : undefined,
  });

export const runsQuery = (id: Row['id'], pageNo: number) =>
  queryOptions({
    queryKey: [SCHEDULES, 'runs', id, pageNo],
    queryFn: () => client.get<Paged<ScheduleRun>>(`${SCHEDULES}/runs`, { id, pageNo }),
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) =>
      state.data?.records.some(({ status }) => isUnfinished(status)) ? POLL_MS : false,
  });
