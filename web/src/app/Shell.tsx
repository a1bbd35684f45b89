import { useQuery } from '@tanstack/react-query';
import { Flex, Spin } from 'antd';
import { useAtomValue } from 'jotai';
import { useEffect } from 'react';
import { useNavigate } from 'react-router';
import { meQuery, signOut } from '../api/auth';
import { ApiError } from '../api/errors';
import { OverlayHost } from '../ui/overlays';
import { Theme } from '../ui/Theme';
import { LoadErrorNotices } from './LoadErrorNotices';
import { MainLayout } from './layout/MainLayout';
import { loginPathFrom } from './loginPath';
import { SessionWatcher } from './SessionWatcher';
import { preferencesAtom } from './settings/preferences';

/** All that a signed-in user sees. Nothing shows before we know who they are. */
export default function Shell() {
  const { data: me, isLoadingError, error } = useQuery(meQuery);
  const cannotStart = isLoadingError && !(error instanceof ApiError && error.isTenantClosed);
  const problem = cannotStart ? error.message : undefined;
  const navigate = useNavigate();
  const { color, colorWeak } = useAtomValue(preferencesAtom);

  useEffect(() => {
    if (!problem) return;
    const login = loginPathFrom(location);
    const explain = () => navigate(login, { replace: true, state: problem });
    signOut().then(explain, explain);
  }, [problem, navigate]);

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
