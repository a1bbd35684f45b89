import { queryOptions } from '@tanstack/react-query';
import { client } from './client';
import type { Paged } from './rows';
import type { BulkResult, ExportResult, ImportReport, Job, JobItem } from './types';

/** The query key of everything about jobs. */
export const JOBS = 'sys/job';

export const isActive = (job: Job) => job.status === 'queued' || job.status === 'running';

interface Results {
  import: ImportReport;
  export: ExportResult;
  bulk: BulkResult;
}

/** The result of a job, if it is of this kind and has finished. */
export function resultOf<Kind extends keyof Results>(job: Job, kind: Kind) {
  return job.kind === kind && job.status === 'done' ? (job.result as Results[Kind]) : undefined;
}

export const jobQuery = (id: string) =>
  queryOptions({
    queryKey: [JOBS, 'queryById', id],
    queryFn: () => client.get<Job>('sys/job/queryById', { id }),
    refetchInterval: ({ state }) => (state.data && isActive(state.data) ? 500 : false),
  });

export const myJobsQuery = queryOptions({
  queryKey: [JOBS, 'mine'],
  queryFn: () => client.get<Job[]>('sys/job/mine'),
  refetchInterval: ({ state }) => (state.data?.some(isActive) ? 1500 : false),
});

export const jobItemsQuery = (query: {
  id: string;
  failedOnly: boolean;
  pageNo: number;
  pageSize: number;
}) =>
  queryOptions({
    queryKey: [JOBS, 'items', query],
    queryFn: () => client.get<Paged<JobItem>>('sys/job/items', query),
  });
