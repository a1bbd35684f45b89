import { FileExcelOutlined } from '@ant-design/icons';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Alert, Button, Radio, Select, Spin, Typography } from 'antd';
import { useState } from 'react';
import { JOBS } from '../../api/jobs';
import { type ImportPlan, resourceApi } from '../../api/resource';
import type { ImportReport, Job, ResourceDescription, Uploaded } from '../../api/types';
import { useCommand } from '../../api/useCommand';
import { formatCount } from '../../ui/format';
import { LoadFailed } from '../../ui/LoadFailed';
import { useDebounced } from '../../ui/useDebounced';
import styles from './Import.module.css';
import { Mapping } from './Mapping';
import { Preview } from './Preview';

interface Props {
  resource: ResourceDescription;
  upload: Uploaded;
  /** See {@link Preview} and {@link Mapping}. */
  shown?: string[];
  defaultable?: string[];
  onBack: () => void;
  onStarted: (job: Job) => void;
}

export function ReviewStep({ resource, upload, shown, defaultable, onBack, onStarted }: Props) {
  const api = resourceApi(resource.base);
  const [plan, setPlan] = useState<ImportPlan>({
    uploadId: upload.uploadId,
    mapping: {},
    defaults: {},
    mode: 'insert',
  });
  const change = (part: Partial<ImportPlan>) => setPlan({ ...plan, ...part });
  const previewed = useDebounced(plan);
  const preview = useQuery({ ...api.importPreview(previewed), placeholderData: keepPreviousData });
  const start = useCommand(api.importStart, { refreshes: [JOBS], onSuccess: onStarted });

  // Kept through a refusal, so that the choice which caused it can still be changed.
  const [report, setReport] = useState<ImportReport>();
  if (preview.data && preview.data !== report) setReport(preview.data);

  // Only what has been previewed may be imported.
  const isStale = previewed !== plan || preview.isFetching;
  const count = preview.isSuccess ? preview.data.createCount + preview.data.updateCount : 0;
  const keyField = resource.fields.find(({ name }) => name === resource.keyField);

  return (
    <>
      <div className={styles.source}>
        <Typography.Text strong ellipsis className={styles.fileName}>
          <FileExcelOutlined aria-hidden /> {upload.fileName}
        </Typography.Text>
        {report && report.sheets.length > 1 && (
          <Select
            aria-label="工作表"
            prefix="工作表："
            popupMatchSelectWidth={false}
            options={report.sheets.map((value) => ({ value }))}
            value={plan.sheet ?? report.sheet}
            onChange={(sheet) => change({ sheet, mapping: {} })}
          />
        )}
        {keyField && resource.verbs.includes('edit') && (
          <Radio.Group
            name="mode"
            value={plan.mode}
            onChange={(event) => change({ mode: event.target.value })}
          >
            <Radio value="insert">只新增</Radio>
            <Radio value="upsert">新增，并按{keyField.label}更新已有记录</Radio>
          </Radio.Group>
        )}
      </div>
      {report && (
        <Mapping
          resource={resource}
          report={report}
          plan={plan}
          defaultable={defaultable}
          onChange={change}
        />
      )}
      <Spin spinning={isStale} description="正在核对…">
        <div className={styles.preview}>
          {preview.isError && <LoadFailed query={preview} />}
          {preview.data?.problem && <Alert type="warning" showIcon title={preview.data.problem} />}
          {preview.data && !preview.data.problem && (
            <Preview
              resource={resource}
              report={preview.data}
              mode={previewed.mode}
              shown={shown}
            />
          )}
        </div>
      </Spin>
      <div className={styles.buttons}>
        <Button onClick={onBack}>重新选择文件</Button>
        <Button
          type="primary"
          disabled={isStale || count === 0}
          loading={start.isPending}
          onClick={() => start.mutate(plan)}
        >
          {count > 0 ? `导入 ${formatCount(count)} 行` : '没有可导入的行'}
        </Button>
      </div>
    </>
  );
}
