import { CloudUploadOutlined, DownloadOutlined } from '@ant-design/icons';
import { Alert, Button, Flex, Progress, Tag, Typography, Upload } from 'antd';
import { useState } from 'react';
import { ApiError } from '../../api/errors';
import { resourceApi } from '../../api/resource';
import type { ResourceDescription, Uploaded } from '../../api/types';
import { useCommand } from '../../api/useCommand';
import { formatBytes, formatCount } from '../../ui/format';
import { Placeholder } from '../../ui/Placeholder';
import { isNeeded } from '../fields/values';
import styles from './Import.module.css';

interface Props {
  resource: ResourceDescription;
  onUploaded: (upload: Uploaded) => void;
}

export function UploadStep({ resource, onUploaded }: Props) {
  const api = resourceApi(resource.base);
  const { maxBytes, maxRows } = resource.importLimits;
  const columns = resource.fields.filter((field) => field.importable);
  const [percent, setPercent] = useState(0);
  const template = useCommand(api.importTemplate);
  const upload = useCommand(
    async (file: File) => {
      // The server would refuse it too, but only after the wait.
      if (file.size > maxBytes) {
        throw new ApiError(`文件超过 ${formatBytes(maxBytes)} 的上限，请拆分后分批导入`, 413);
      }
      setPercent(0);
      return api.importUpload(file, setPercent);
    },
    { onSuccess: onUploaded, inlineErrors: true },
  );

  return (
    <>
      {upload.error && (
        <Alert
          type="error"
          showIcon
          title={`无法导入「${upload.variables?.name}」`}
          description={upload.error.message}
        />
      )}
      <Upload.Dragger
        // The server tells the format by the contents, and explains what it cannot read.
        showUploadList={false}
        disabled={upload.isPending}
        beforeUpload={(file) => {
          upload.mutate(file);
          return Upload.LIST_IGNORE;
        }}
      >
        {upload.isPending ? (
          <Placeholder
            icon={<CloudUploadOutlined />}
            title={percent < 100 ? '正在上传…' : '正在检查文件…'}
            hint={upload.variables.name}
          >
            <Progress
              aria-label="上传进度"
              status="active"
              percent={percent}
              style={{ width: 240 }}
            />
          </Placeholder>
        ) : (
          <Placeholder
            icon={<CloudUploadOutlined />}
            title="点击选择文件，或拖到这里"
            hint={`支持 xlsx、xls、csv 和 txt，最多 ${formatCount(maxRows)} 行、${formatBytes(maxBytes)}`}
          />
        )}
      </Upload.Dragger>
      <div className={styles.template}>
        <Flex vertical gap={8}>
          <Typography.Text type="secondary">
            可直接使用您现有的表格，列的顺序不限，预览确认后才会写入。可导入的列
            {columns.some(isNeeded) && '（* 为必填）'}：
          </Typography.Text>
          <Flex wrap gap={6}>
            {columns.map((field) => (
              <Tag key={field.name}>{isNeeded(field) ? `${field.label} *` : field.label}</Tag>
            ))}
          </Flex>
        </Flex>
        <Button
          icon={<DownloadOutlined aria-hidden />}
          loading={template.isPending}
          onClick={() => template.mutate()}
        >
          下载模板
        </Button>
      </div>
    </>
  );
}
