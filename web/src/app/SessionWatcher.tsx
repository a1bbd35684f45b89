import { App } from 'antd';
import { useAtomValue } from 'jotai';
import { useEffect } from 'react';
import { wording } from '../api/errors';
import { endSession, rejectionAtom } from '../api/session';

const TIME_TO_READ_MS = 1500;

/** Tells the user that the server has ended their session, then leads them to sign in again. */
export function SessionWatcher() {
  const rejection = useAtomValue(rejectionAtom);
  const { modal, notification } = App.useApp();

  useEffect(() => {
    if (rejection === 'expired') {
      return modal.error({
        title: wording.expiredTitle,
        content: wording.expired,
        okText: '重新登录',
        keyboard: false,
        onOk: endSession,
      }).destroy;
    }
    if (rejection === 'unauthorized') {
      notification.error({
        key: rejection,
        title: wording.title,
        description: wording.unauthorized,
      });
      const timer = setTimeout(endSession, TIME_TO_READ_MS);
      return () => clearTimeout(timer);
    }
  }, [rejection, modal, notification]);

  return null;
}
