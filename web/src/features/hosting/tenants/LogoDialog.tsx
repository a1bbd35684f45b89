import { Alert, Flex, Spin, Upload } from 'antd';
import { ApiError } from '../../../api/errors';
import { upload } from '../../../api/files';
import { imageUrl } from '../../../api/http';
import type { Row } from '../../../api/rows';
import { useCommand } from '../../../api/useCommand';
import { Dialog } from '../../../ui/Dialog';
import { formatBytes } from '../../../ui/format';
import { Logo } from '../../../ui/Logo';
import { useOverlay } from '../../../ui/overlays';
import { Placeholder } from '../../../ui/Placeholder';

const MAX_BYTES = 2 ** 20;

export function LogoDialog({ tenant }: { tenant: Row }) {
  const { close } = useOverlay();
  const save = useCommand(
    async (file: File) => {
      if (file.size > MAX_BYTES) throw new ApiError(`图片不能超过 ${formatBytes(MAX_BYTES)}`, 413);
      return upload<Row>('sys/tenant/uploadLogo', { id: String(tenant.id), file });
    },
    { refreshes: ['sys/tenant'], success: '标识已更新', onSuccess: close, inlineErrors: true },
  );

  return (
    <Dialog title={`上传「${tenant.name}」的标识`} footer={null}>
      <Flex vertical gap={12}>
        {save.error && <Alert type="error" showIcon title={save.error.message} />}
        <Spin spinning={save.isPending}>
          <Upload.Dragger
            accept="image/png,image/jpeg,image/webp"
            showUploadList={false}
            beforeUpload={(file) => {
              save.mutate(file);
              return Upload.LIST_IGNORE;
            }}
          >
            <Placeholder
              icon={
                <Logo
                  src={imageUrl(tenant.logo)}
                  name={String(tenant.name)}
                  color={String(tenant.primaryColor)}
                  size={56}
                />
              }
              title="点击选择图片，或拖到这里"
              hint={`PNG、JPEG 或 WebP，不超过 ${formatBytes(MAX_BYTES)}，正方形效果最好。`}
            />
          </Upload.Dragger>
        </Spin>
      </Flex>
    </Dialog>
  );
}
