import { Button, Flex, Steps, Tabs } from 'antd';
import { useState } from 'react';
import { isActive } from '../../api/jobs';
import type { Job, ResourceDescription, Uploaded } from '../../api/types';
import { Dialog } from '../../ui/Dialog';
import { useOverlay } from '../../ui/overlays';
import { JobView } from '../jobs/JobView';
import { useJob } from '../jobs/useJob';
import { Batches } from './Batches';
import styles from './Import.module.css';
import { ReviewStep } from './ReviewStep';
import { UploadStep } from './UploadStep';

const STEPS = [{ title: '上传文件' }, { title: '核对预览' }, { title: '导入结果' }];

export function ImportDialog({ resource }: { resource: ResourceDescription }) {
  return (
    <Dialog
      title={`导入${resource.noun}`}
      width={960}
      footer={null}
      styles={{}}
      style={{ top: 24 }}
    >
      <Tabs
        items={[
          { key: 'import', label: '导入文件', children: <Wizard resource={resource} /> },
          { key: 'batches', label: '导入记录', children: <Batches base={resource.base} /> },
        ]}
      />
    </Dialog>
  );
}

function Wizard({ resource }: { resource: ResourceDescription }) {
  const [{ upload, job }, setProgress] = useState<{ upload?: Uploaded; job?: Job }>({});
  const restart = () => setProgress({});
  return (
    <Flex vertical gap={16}>
      <Steps
        className={styles.steps}
        size="small"
        responsive={false}
        items={STEPS}
        current={job ? 2 : Number(Boolean(upload))}
      />
      {!upload && !job && (
        <UploadStep resource={resource} onUploaded={(next) => setProgress({ upload: next })} />
      )}
      {upload && (
        <ReviewStep
          resource={resource}
          upload={upload}
          onBack={restart}
          onStarted={(next) => setProgress({ job: next })}
        />
      )}
      {job && <ResultStep started={job} onRestart={restart} />}
    </Flex>
  );
}

function ResultStep({ started, onRestart }: { started: Job; onRestart: () => void }) {
  const { close } = useOverlay();
  const { job, error } = useJob(started);
  return (
    <>
      <JobView job={job} error={error} />
      <div className={styles.buttons}>
        {isActive(job) ? (
          <Button onClick={close}>转到后台</Button>
        ) : (
          <>
            <Button onClick={onRestart}>继续导入</Button>
            <Button type="primary" onClick={close}>
              完成
            </Button>
          </>
        )}
      </div>
    </>
  );
}
