import { useQuery } from '@tanstack/react-query';
import { Flex, Spin } from 'antd';
import { useAtomValue } from 'jotai';
import { useEffect } from 'react';
import { meQuery, signOut } from '../api/auth';
import { ApiError } from '../api/errors';
import { OverlayHost } from '../ui/overlays';
import { Theme } from '../ui/Theme';
import { LoadErrorNotices } from './LoadErrorNotices';
import { MainLayout } from './layout/MainLayout';
import { SessionWatcher } from './SessionWatcher';
import { preferencesAtom } from './settings/preferences';

/** All that a signed-in user sees. Nothing shows before we know who they are. */
export default function Shell() {
  const { data: me, isLoadingError, error } = useQuery(meQuery);
  const cannotStart = isLoadingError && !(error instanceof ApiError && error.isTenantClosed);
  const { color, colorWeak } = useAtomValue(preferencesAtom);

  useEffect(() => {
    // The login page that follows says what is wrong, if it still is.
    if (cannotStart) signOut().catch(() => {});
  }, [cannotStart]);

  useEffect(() => {
    document.documentElement.toggleAttribute('data-color-weak', colorWeak);
    return () => document.documentElement.removeAttribute('data-color-weak');
  }, [colorWeak]);

  return (
    <Theme color={color ?? me?.branding.primaryColor}>
      {me ? (
        <OverlayHost>
          <SessionWatcher />
          <LoadErrorNotices />
          <MainLayout />
        </OverlayHost>
      ) : (
        <Flex justify="center" align="center" style={{ height: '100dvh' }}>
          <Spin size="large" delay={400} />
        </Flex>
      )}
    </Theme>
  );
}
