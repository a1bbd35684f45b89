import { Flex, Progress } from 'antd';
import type { Row } from '../../../api/rows';
import { filesOf } from '../../../resource/fields/files/attachments';
import { ResourceList } from '../../../resource/ResourceList';
import { useShow } from '../../../ui/overlays';
import { RichText } from '../richText/RichText';
import { AnnouncementDialog } from './AnnouncementDialog';
import { ANNOUNCEMENTS, DRAFT } from './api';
import { ReadersPanel } from './ReadersPanel';
import { usePreview } from './usePreview';

function readShare({ sendStatus, readCount, receiverCount }: Row) {
  if (sendStatus === DRAFT) return '—';
  const percent = (100 * Number(readCount)) / Math.max(Number(receiverCount), 1);
  return (
    <Flex component="span" align="center" gap={8} style={{ display: 'inline-flex' }}>
      {`${readCount} / ${receiverCount}`}
      <Progress
        aria-hidden
        size={[40, 6]}
        style={{ width: 40 }}
        showInfo={false}
        percent={percent}
      />
    </Flex>
  );
}

const content = (row: Row) =>
  row.msgContent ? (
    <RichText html={String(row.msgContent)} pictures={filesOf('pictures', row)} />
  ) : undefined;

export default function AnnouncementsPage() {
  const show = useShow();
  const preview = usePreview();
  return (
    <ResourceList
      base={ANNOUNCEMENTS}
      editor={(resource, row) => <AnnouncementDialog resource={resource} row={row} />}
      renderers={{ readCount: readShare, msgContent: content }}
      rowActions={(row) => [
        // The editor has its own preview.
        ...(row.actions.includes('edit') ? [] : [{ title: '预览', onClick: () => preview(row) }]),
        ...(row.sendStatus === DRAFT
          ? []
          : [{ title: '阅读情况', onClick: () => show(<ReadersPanel announcement={row} />) }]),
      ]}
    />
  );
}
