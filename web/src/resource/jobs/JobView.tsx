import { DownloadOutlined } from '@ant-design/icons';
import { Alert, Button, Flex, Typography } from 'antd';
import { wording } from '../../api/errors';
import { apiUrl } from '../../api/http';
import { isActive, resultOf } from '../../api/jobs';
import type { Job } from '../../api/types';
import { formatCount } from '../../ui/format';
import { ImportOutcome } from '../import/ImportOutcome';
import { BulkOutcome } from './BulkOutcome';
import { JobProgress } from './JobProgress';

/** A job's progress while it runs, then its outcome. `error` is a failure to follow it. */
export function JobView({ job, error }: { job: Job; error: Error | null }) {
  if (isActive(job)) {
    return (
      <Flex vertical gap={16} style={{ paddingBlock: 24 }}>
        <JobProgress job={job} />
        {error && <Alert type="warning" showIcon title={error.message} />}
        <Typography.Text type="secondary">
          关闭窗口不会中断任务，可随时在右上角的「任务中心」查看结果。
        </Typography.Text>
      </Flex>
    );
  }

  const imported = resultOf(job, 'import');
  if (imported) return <ImportOutcome report={imported} />;

  const bulk = resultOf(job, 'bulk');
  if (bulk) return <BulkOutcome jobId={job.id} result={bulk} />;

  const exported = resultOf(job, 'export');
  if (exported) {
    return (
      <Alert
        type="success"
        showIcon
        title={`已导出 ${formatCount(exported.rowCount)} 条`}
        description={exported.fileName}
        action={
          <Button icon={<DownloadOutlined aria-hidden />} href={apiUrl(exported.fileUrl)} download>
            下载文件
          </Button>
        }
      />
    );
  }

  const title = job.kind === 'export' ? wording.exportFailed : '任务未能完成';
  return <Alert type="error" showIcon title={title} description={job.error} />;
}
