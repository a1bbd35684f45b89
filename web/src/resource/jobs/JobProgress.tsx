import { Progress, Typography } from 'antd';
import type { Job } from '../../api/types';
import { formatCount } from '../../ui/format';

function progressText({ status, done, total }: Job): string {
  if (status === 'queued') return '排队中…';
  return `已处理 ${formatCount(done)}${total ? ` / ${formatCount(total)}` : ''} 条`;
}

export function JobProgress({ job }: { job: Job }) {
  // Stops short of 100%, which would say "done" while the result is still being stored.
  const percent = job.total ? Math.min(Math.floor((job.done / job.total) * 100), 99) : 0;
  return (
    <div>
      <Progress aria-label={`${job.title}的进度`} status="active" percent={percent} />
      <Typography.Text type="secondary">{progressText(job)}</Typography.Text>
    </div>
  );
}
