import { Button } from 'antd';
import { useEffect, useRef } from 'react';
import { saveAs } from '../../api/files';
import { apiUrl } from '../../api/http';
import { isActive, resultOf } from '../../api/jobs';
import type { Job } from '../../api/types';
import { Dialog } from '../../ui/Dialog';
import { useOverlay } from '../../ui/overlays';
import { JobView } from './JobView';
import { useJob } from './useJob';

interface Props {
  job: Job;
  /** Starts an export's download as soon as its file is ready. */
  saveWhenDone?: boolean;
}

export function JobDialog({ job: known, saveWhenDone = false }: Props) {
  const { close } = useOverlay();
  const { job, error } = useJob(known);
  const file = resultOf(job, 'export');
  const toSave = useRef(saveWhenDone);

  useEffect(() => {
    if (!file || !toSave.current) return;
    toSave.current = false;
    saveAs(apiUrl(file.fileUrl), file.fileName);
  }, [file]);

  return (
    <Dialog
      title={job.title}
      width={job.kind === 'export' ? 520 : 760}
      footer={
        <Button type={isActive(job) ? 'default' : 'primary'} onClick={close}>
          {isActive(job) ? '转到后台' : '完成'}
        </Button>
      }
    >
      <JobView job={job} error={error} />
    </Dialog>
  );
}
