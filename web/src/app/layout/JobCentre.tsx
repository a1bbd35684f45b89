import { CarryOutOutlined } from '@ant-design/icons';
import { useQuery, useQueryClient } from '@tanstack/react-query';
import { Badge } from 'antd';
import { useEffect, useRef } from 'react';
import { isActive, myJobsQuery } from '../../api/jobs';
import { JobsPanel } from '../../resource/jobs/JobsPanel';
import { IconButton } from '../../ui/IconButton';
import { useShow } from '../../ui/overlays';

/** Counts the user's running jobs, and refreshes a list when a job on it ends unwatched. */
export function JobCentre() {
  const show = useShow();
  const queryClient = useQueryClient();
  const { data: jobs } = useQuery(myJobsQuery);
  const running = useRef(new Set<string>());

  useEffect(() => {
    for (const job of jobs ?? []) {
      if (isActive(job)) {
        running.current.add(job.id);
      } else if (running.current.delete(job.id) && job.resource) {
        void queryClient.invalidateQueries({ queryKey: [job.resource] });
      }
    }
  }, [jobs, queryClient]);

  return (
    <Badge
      size="small"
      offset={[-4, 6]}
      color="var(--ant-color-link)"
      count={jobs?.filter(isActive).length}
      styles={{ root: { color: 'inherit' } }}
    >
      <IconButton
        label="任务中心"
        icon={<CarryOutOutlined />}
        onClick={() => show(<JobsPanel />)}
      />
    </Badge>
  );
}
