import { queryOptions } from '@tanstack/react-query';
import { client, request } from '../../../api/client';
import { apiUrl, type Query } from '../../../api/http';
import type { Paged } from '../../../api/rows';
import type { components } from '../../../api/schema';

type Schemas = components['schemas'];
export type Notice = Schemas['Notice'];
export type UnreadNotices = Schemas['UnreadNotices'];

/** The query key of the user's own notices. */
export const INBOX = 'sys/sysAnnouncementSend';
export const INBOX_PATH = '/isps/userAnnouncement';

const POLL_MS = 6000;

/** A failure stops the poll. Whatever loads it next with success starts it again. */
export const unreadQuery = queryOptions({
  queryKey: [INBOX, 'unread'],
  queryFn: () => client.get<UnreadNotices>('sys/annountCement/listByUser'),
  refetchInterval: ({ state }) => (state.status === 'error' ? false : POLL_MS),
  retry: false,
});

export const inboxQuery = (query: Query) =>
  queryOptions({
    queryKey: [INBOX, 'all', query],
    queryFn: ({ signal }) =>
      client.get<Paged<Notice>>(`${INBOX}/getMyAnnouncementSend`, query, signal),
  });

export const markRead = (anntId: string) =>
  client.put(`${INBOX}/editByAnntIdAndUserId`, { anntId });

export const markAllRead = () => client.put(`${INBOX}/readAll`, {});

/** Good for one connection, made within a minute. */
export async function socketAddress(userId: string): Promise<string> {
  const query = await request<Schemas['SocketTicket']>('POST', 'sys/annountCement/socketTicket');
  const address = new URL(apiUrl(`websocket/${userId}`, query), location.origin);
  return address.href.replace(/^http/, 'ws');
}
