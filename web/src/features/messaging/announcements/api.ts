import { queryOptions } from '@tanstack/react-query';
import { client } from '../../../api/client';
import type { Paged, Values } from '../../../api/rows';
import type { components } from '../../../api/schema';
import { filesOf } from '../../../resource/fields/files/attachments';
import type { ShownNotice } from '../notices/NoticeDialog';

export type Reader = components['schemas']['NoticeReader'];

export const ANNOUNCEMENTS = 'sys/annountCement';
export const DRAFT = '0';

export const readersQuery = (query: { id: string; readFlag: string; pageNo: number }) =>
  queryOptions({
    queryKey: [ANNOUNCEMENTS, 'readers', query],
    queryFn: () => client.get<Paged<Reader>>(`${ANNOUNCEMENTS}/readers`, query),
  });

/** An announcement as its readers get it. Until it is released, `author` stands for the sender. */
export function asNotice(row: Values, author: string): ShownNotice {
  const text = (name: string) => String(row[name] ?? '');
  return {
    titile: text('titile') || '（还没有标题）',
    senderName: text('senderName') || author,
    sendTime: text('sendTime') || '尚未发布',
    priority: (['M', 'H'] as const).find((priority) => priority === row.priority) ?? 'L',
    msgAbstract: text('msgAbstract'),
    msgContent: text('msgContent'),
    pictures: filesOf('pictures', row),
    attachments: filesOf('attachments', row),
    openType: text('openType') || 'url',
    openPage: text('openPage'),
  };
}
