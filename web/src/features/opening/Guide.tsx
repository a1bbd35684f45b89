import { Button, Flex, Steps } from 'antd';
import { useState } from 'react';
import { isActive, resultOf } from '../../api/jobs';
import type { Job, ResourceDescription, Uploaded } from '../../api/types';
import { ReviewStep } from '../../resource/import/ReviewStep';
import { UploadStep } from '../../resource/import/UploadStep';
import { JobView } from '../../resource/jobs/JobView';
import { useJob } from '../../resource/jobs/useJob';
import { NextSteps } from './NextSteps';
import styles from './Opening.module.css';
import { Preparation } from './Preparation';

const STEPS = ['准备表格', '上传文件', '核对预览', '导入结果'].map((title) => ({ title }));

const SHOWN = [
  'sn',
  'modelCode',
  'effects',
  'soldOn',
  'warrantyEndsOn',
  'keyPartsEndOn',
  'dealerName',
  'terminalName',
  'districtCode',
  'address',
  'phone',
  'priceFen',
  'imei',
  'iccid',
  'builtOn',
];

/** What a whole sheet may have in common. */
const DEFAULTABLE = [
  'dealerName',
  'districtCode',
  'modelCode',
  'soldOn',
  'priceFen',
  'warrantyEndsOn',
];

type Progress = { step: 0 } | { step: 1 } | { step: 2; upload: Uploaded } | { step: 3; job: Job };

export function Guide({ resource }: { resource: ResourceDescription }) {
  const [progress, setProgress] = useState<Progress>({ step: 0 });
  const chooseFile = () => setProgress({ step: 1 });
  return (
    <Flex vertical gap={16}>
      <Steps
        className={styles.steps}
        size="small"
        responsive={false}
        titlePlacement="vertical"
        items={STEPS}
        current={progress.step}
      />
      {progress.step === 0 && <Preparation base={resource.base} onReady={chooseFile} />}
      {progress.step === 1 && (
        <>
          <UploadStep
            resource={resource}
            onUploaded={(upload) => setProgress({ step: 2, upload })}
          />
          <Flex justify="end">
            <Button onClick={() => setProgress({ step: 0 })}>上一步</Button>
          </Flex>
        </>
      )}
      {progress.step === 2 && (
        <ReviewStep
          resource={resource}
          upload={progress.upload}
          shown={SHOWN}
          defaultable={DEFAULTABLE}
          onBack={chooseFile}
          onStarted={(job) => setProgress({ step: 3, job })}
        />
      )}
      {progress.step === 3 && <Outcome started={progress.job} onAgain={chooseFile} />}
    </Flex>
  );
}

function Outcome({ started, onAgain }: { started: Job; onAgain: () => void }) {
  const { job, error } = useJob(started);
  return (
    <>
      <JobView job={job} error={error} />
      {Boolean(resultOf(job, 'import')?.createCount) && <NextSteps />}
      {!isActive(job) && (
        <Flex justify="end">
          <Button onClick={onAgain}>再导入一份</Button>
        </Flex>
      )}
    </>
  );
}
