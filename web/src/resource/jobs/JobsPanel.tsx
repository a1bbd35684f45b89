import { CarryOutOutlined } from '@ant-design/icons';
import { useQuery } from '@tanstack/react-query';
import { Button, Tag, Typography } from 'antd';
import { apiUrl } from '../../api/http';
import { isActive, myJobsQuery, resultOf } from '../../api/jobs';
import type { Job } from '../../api/types';
import { formatCount } from '../../ui/format';
import { Loaded } from '../../ui/Loaded';
import { useShow } from '../../ui/overlays';
import { Panel } from '../../ui/Panel';
import { Placeholder } from '../../ui/Placeholder';
import { JobDialog } from './JobDialog';
import { JobProgress } from './JobProgress';
import styles from './JobsPanel.module.css';

export function JobsPanel() {
  const jobs = useQuery(myJobsQuery);
  return (
    <Panel title="任务中心" size={420}>
      <Loaded query={jobs}>
        {(all) =>
          all.length === 0 ? (
            <Placeholder
              icon={<CarryOutOutlined />}
              title="暂无任务"
              hint="您发起的导入、大批量导出和批量操作会列在这里。"
            />
          ) : (
            <ul className={styles.jobs}>
              {all.map((job) => (
                <JobLine key={job.id} job={job} />
              ))}
            </ul>
          )
        }
      </Loaded>
    </Panel>
  );
}

function summaryOf(job: Job): { color: string; state: string; detail?: string | null } {
  if (isActive(job)) return { color: 'blue', state: '进行中' };
  if (job.status === 'failed') return { color: 'red', state: '失败', detail: job.error };

  const counts = resultOf(job, 'import') ?? resultOf(job, 'bulk');
  const succeeded = `成功 ${formatCount(counts?.successCount ?? resultOf(job, 'export')?.rowCount ?? job.done)} 条`;
  return counts?.errorCount
    ? {
        color: 'orange',
        state: '有失败',
        detail: `${succeeded}，失败 ${formatCount(counts.errorCount)} 条`,
      }
    : { color: 'green', state: '已完成', detail: succeeded };
}

function JobLine({ job }: { job: Job }) {
  const show = useShow();
  const { color, state, detail } = summaryOf(job);
  const file = resultOf(job, 'export');
  return (
    <li>
      <div className={styles.line}>
        <strong>{job.title}</strong>
        <Tag color={color}>{state}</Tag>
      </div>
      {isActive(job) ? <JobProgress job={job} /> : detail}
      <div className={styles.line}>
        <Typography.Text type="secondary">{job.createTime}</Typography.Text>
        {file && (
          <Button type="link" size="small" href={apiUrl(file.fileUrl)} download>
            下载文件
          </Button>
        )}
        {!file && job.status === 'done' && (
          <Button type="link" size="small" onClick={() => show(<JobDialog job={job} />)}>
            查看结果
          </Button>
        )}
      </div>
    </li>
  );
}
