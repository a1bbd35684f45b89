import { useQueryClient } from '@tanstack/react-query';
import { App } from 'antd';
import { useEffect } from 'react';
import { ME } from '../api/auth';
import { ApiError, wording } from '../api/errors';

/** Announces a read that failed with an HTTP error. `useCommand` does so for writes. */
export function LoadErrorNotices() {
  const queryClient = useQueryClient();
  const { notification } = App.useApp();

  useEffect(
    () =>
      queryClient.getQueryCache().subscribe((event) => {
        if (event.type !== 'updated' || event.action.type !== 'error') return;
        const error: unknown = event.action.error;
        // SessionWatcher announces a 401.
        if (!(error instanceof ApiError) || error.status < 400 || error.status === 401) return;
        const { message } = error;
        notification.error({ key: message, title: wording.title, description: message });
        // A grant was withdrawn, so the menu and the buttons are out of date too.
        if (error.status === 403 && event.query.queryKey[0] !== ME) {
          void queryClient.invalidateQueries({ queryKey: [ME] });
        }
      }),
    [queryClient, notification],
  );

  return null;
}
