import { useQuery, useQueryClient } from '@tanstack/react-query';
import { App, Flex, Typography } from 'antd';
import { useCan } from '../../../api/auth';
import { client } from '../../../api/client';
import { saveAs } from '../../../api/files';
import { apiUrl } from '../../../api/http';
import type { Row } from '../../../api/rows';
import type { FileLimits } from '../../../api/types';
import { describeLimits, filesOf } from '../../../resource/fields/files/attachments';
import { DropZone } from '../../../resource/fields/files/DropZone';
import { FileChooser } from '../../../resource/fields/files/FileChooser';
import { Transfers } from '../../../resource/fields/files/Transfers';
import { useUploads } from '../../../resource/fields/files/useUploads';
import { ResourceList } from '../../../resource/ResourceList';
import { Dialog } from '../../../ui/Dialog';
import { formatBytes } from '../../../ui/format';
import { useShow } from '../../../ui/overlays';

const FILES = 'oss/file';

const linkOf = (row: Row) => apiUrl(filesOf('path', row)[0]?.url ?? '');

export default function FilesPage() {
  const show = useShow();
  const canUpload = useCan(`${FILES}:upload`);
  const { data: limits } = useQuery({
    queryKey: ['oss/file/limits'],
    queryFn: () => client.get<FileLimits>(`${FILES}/limits`),
    enabled: canUpload,
  });
  return (
    <ResourceList
      base={FILES}
      intro={limits && <Uploader limits={limits} />}
      renderers={{ size: ({ size }) => formatBytes(Number(size)) }}
      rowActions={(row) => [
        { title: '下载', onClick: () => saveAs(linkOf(row), String(row.fileName)) },
        { title: '链接', onClick: () => show(<LinkDialog row={row} />) },
      ]}
    />
  );
}

function Uploader({ limits }: { limits: FileLimits }) {
  const queryClient = useQueryClient();
  const { message } = App.useApp();
  const uploads = useUploads<Row>({
    path: `${FILES}/upload`,
    limits,
    onUploaded: ({ fileName }) => {
      message.success({ key: FILES, content: `已上传「${fileName}」` });
      void queryClient.invalidateQueries({ queryKey: [FILES] });
    },
  });
  const add = (files: File[]) => uploads.add(files, limits.most);
  return (
    <Flex vertical gap={8} style={{ marginBottom: 16 }}>
      <DropZone onDrop={add}>
        <FileChooser type="primary" limits={limits} onChoose={add}>
          上传文件
        </FileChooser>
        <Typography.Text type="secondary">或拖到这里。{describeLimits(limits)}。</Typography.Text>
      </DropZone>
      <Transfers uploads={uploads} />
    </Flex>
  );
}

function LinkDialog({ row }: { row: Row }) {
  const link = new URL(linkOf(row), location.origin);
  const expires = Number(link.searchParams.get('expires'));
  const until = new Date(expires * 1000).toLocaleTimeString('zh-CN', { timeStyle: 'short' });
  return (
    <Dialog title={`「${row.fileName}」的链接`} footer={null}>
      <Typography.Paragraph copyable style={{ wordBreak: 'break-all' }}>
        {link.href}
      </Typography.Paragraph>
      <Typography.Text type="secondary">
        拿到链接的人不用登录就能打开。
        {expires ? `链接在 ${until} 失效。` : '这个文件是公开的，链接一直有效。'}
      </Typography.Text>
    </Dialog>
  );
}
