import { useQuery, useQueryClient } from '@tanstack/react-query';
import { useEffect } from 'react';
import { useMe } from '../../../api/auth';
import { INBOX, socketAddress, unreadQuery } from './api';
import { listenForNotices } from './socket';

/** The user's unread notices. The socket brings one at once; the poll works where sockets do not. */
export function useUnread() {
  const userId = useMe().user.id;
  const queryClient = useQueryClient();
  useEffect(
    () =>
      listenForNotices(
        () => socketAddress(userId),
        () => void queryClient.invalidateQueries({ queryKey: [INBOX] }),
      ),
    [userId, queryClient],
  );
  return useQuery(unreadQuery);
}
