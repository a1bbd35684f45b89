import { useQuery, useQueryClient } from '@tanstack/react-query';
import { useEffect } from 'react';
import { isActive, jobQuery, myJobsQuery } from '../../api/jobs';
import type { Job } from '../../api/types';

/** Follows a job. When it ends, the rows that it may have changed are fetched again. */
export function useJob(known: Job) {
  const queryClient = useQueryClient();
  const { data: job, error } = useQuery({ ...jobQuery(known.id), initialData: known });
  const ended = !isActive(job);
  const { resource } = job;

  useEffect(() => {
    if (!ended) return;
    void queryClient.invalidateQueries({ queryKey: myJobsQuery.queryKey });
    if (resource) void queryClient.invalidateQueries({ queryKey: [resource] });
  }, [ended, resource, queryClient]);

  return { job, error };
}
