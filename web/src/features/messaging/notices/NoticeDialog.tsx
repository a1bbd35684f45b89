import { FullscreenExitOutlined, FullscreenOutlined } from '@ant-design/icons';
import { Button } from 'antd';
import { useState } from 'react';
import { FileList } from '../../../resource/fields/files/FileList';
import { Dialog } from '../../../ui/Dialog';
import { IconButton } from '../../../ui/IconButton';
import { useOverlay } from '../../../ui/overlays';
import { useDevice } from '../../../ui/useDevice';
import { RichText } from '../richText/RichText';
import type { Notice } from './api';
import styles from './NoticeDialog.module.css';
import { PriorityTag } from './PriorityTag';

export type ShownNotice = Pick<
  Notice,
  | 'titile'
  | 'senderName'
  | 'sendTime'
  | 'priority'
  | 'msgAbstract'
  | 'msgContent'
  | 'pictures'
  | 'attachments'
  | 'openType'
  | 'openPage'
>;

interface Props {
  notice: ShownNotice;
  /** Called by 去处理. */
  onHandle: (page: string) => void;
  /** Whether 去处理 also closes the dialog. */
  okClose?: boolean;
}

export function NoticeDialog({ notice, onHandle, okClose = true }: Props) {
  const { close } = useOverlay();
  const [fullscreen, setFullscreen] = useState(useDevice() === 'mobile');
  const { msgAbstract, msgContent, openType, openPage, attachments } = notice;

  function handle(page: string) {
    if (okClose) close();
    onHandle(page);
  }

  return (
    <Dialog
      title={<span className={styles.title}>{notice.titile}</span>}
      width={fullscreen ? '100%' : '60%'}
      className={fullscreen ? styles.fullscreen : undefined}
      {...(fullscreen && { style: { top: 0 } })}
      mask={{ closable: true }}
      footer={
        <>
          <Button onClick={close}>关闭</Button>
          {openType === 'url' && openPage && (
            <Button type="primary" onClick={() => handle(openPage)}>
              去处理
            </Button>
          )}
        </>
      }
    >
      <IconButton
        className={styles.toggle}
        label={fullscreen ? '退出全屏' : '全屏'}
        icon={fullscreen ? <FullscreenExitOutlined /> : <FullscreenOutlined />}
        onClick={() => setFullscreen(!fullscreen)}
      />
      <div className={styles.byline}>
        <PriorityTag priority={notice.priority} />
        <span>发布人：{notice.senderName}</span>
        <span>发布时间：{notice.sendTime}</span>
      </div>
      {msgContent ? (
        <RichText html={msgContent} pictures={notice.pictures} />
      ) : (
        <p>{msgAbstract}</p>
      )}
      {attachments.length > 0 && (
        <section className={styles.attachments} aria-label="附件">
          <h3>附件</h3>
          <FileList files={attachments} />
        </section>
      )}
    </Dialog>
  );
}
