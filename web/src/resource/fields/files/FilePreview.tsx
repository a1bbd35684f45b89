import { DownloadOutlined, FileOutlined, LeftOutlined, RightOutlined } from '@ant-design/icons';
import { useQuery } from '@tanstack/react-query';
import { Button, Flex, Image } from 'antd';
import { useState } from 'react';
import { fetchText } from '../../../api/files';
import { apiUrl } from '../../../api/http';
import type { Attachment } from '../../../api/types';
import { Dialog } from '../../../ui/Dialog';
import { formatBytes } from '../../../ui/format';
import { IconButton } from '../../../ui/IconButton';
import { Loaded } from '../../../ui/Loaded';
import { Placeholder } from '../../../ui/Placeholder';
import { isImage } from './attachments';
import styles from './Files.module.css';

const MOST_TEXT_BYTES = 2 ** 20;

/** Shows images, video, PDF and text, one file at a time. Any file can be saved from it. */
export function FilePreview({ files, start = 0 }: { files: Attachment[]; start?: number }) {
  const [index, setIndex] = useState(start);
  const file = files[index];
  if (!file) return null;
  const step = (by: number) => setIndex((index + by + files.length) % files.length);

  const footer = (
    <Flex align="center" gap={4}>
      {files.length > 1 && (
        <>
          <IconButton label="上一个" icon={<LeftOutlined />} onClick={() => step(-1)} />
          {index + 1} / {files.length}
          <IconButton label="下一个" icon={<RightOutlined />} onClick={() => step(1)} />
        </>
      )}
      <Button
        style={{ marginLeft: 'auto' }}
        icon={<DownloadOutlined aria-hidden />}
        href={apiUrl(file.url)}
        download={file.name}
      >
        下载（{formatBytes(file.size)}）
      </Button>
    </Flex>
  );
  return (
    <Dialog title={file.name} width={880} mask={{ closable: true }} footer={footer}>
      <div className={styles.stage}>
        <Content key={file.path} file={file} />
      </div>
    </Dialog>
  );
}

function Content({ file }: { file: Attachment }) {
  const [failed, setFailed] = useState(false);
  const { name, contentType, size } = file;
  const src = apiUrl(file.url);
  const onError = () => setFailed(true);

  if (failed) {
    const hint = '浏览器打不开它，或链接已过期。请刷新列表后重试，或下载查看。';
    return <Placeholder icon={<FileOutlined />} title="预览失败" hint={hint} />;
  }
  if (isImage(file))
    return <Image src={src} alt={name} preview={{ cover: false }} onError={onError} />;
  if (contentType.startsWith('video/')) {
    // biome-ignore lint/a11y/useMediaCaption: people's own clips come without captions
    return <video src={src} controls onError={onError} />;
  }
  if (contentType === 'application/pdf' && navigator.pdfViewerEnabled) {
    return <iframe src={src} title={name} />;
  }
  if (contentType.startsWith('text/') && size <= MOST_TEXT_BYTES) return <Text url={file.url} />;
  return <Placeholder icon={<FileOutlined />} title="这个文件不能在线预览" hint="请下载后查看。" />;
}

function Text({ url }: { url: string }) {
  const content = useQuery({ queryKey: ['fileText', url], queryFn: () => fetchText(url) });
  return <Loaded query={content}>{(text) => <pre>{text}</pre>}</Loaded>;
}
