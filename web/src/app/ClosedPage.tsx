import { useQuery } from '@tanstack/react-query';
import { Button } from 'antd';
import { useSetAtom } from 'jotai';
import { useEffect } from 'react';
import { signOut } from '../api/auth';
import { client } from '../api/client';
import { tenantClosedAtom } from '../api/session';
import type { Branding } from '../api/types';
import { UserLayout } from '../features/auth/UserLayout';
import { LoadFailed } from '../ui/LoadFailed';
import { useDocumentTitle } from '../ui/useDocumentTitle';

const LOOK_EVERY_MS = 30_000;

/** Stands in for the shell while the user's tenant is suspended or expired. Their session is kept. */
export default function ClosedPage() {
  const setClosed = useSetAtom(tenantClosedAtom);
  const query = useQuery({
    queryKey: ['public/branding'],
    queryFn: () => client.get<Branding>('public/branding'),
    refetchInterval: LOOK_EVERY_MS,
  });
  const isOpenAgain = query.data?.closure === null;
  useDocumentTitle('暂停服务', query.data?.name);

  useEffect(() => {
    if (isOpenAgain) setClosed(false);
  }, [isOpenAgain, setClosed]);

  if (query.isPending || isOpenAgain) return null;
  const leave = <Button onClick={() => signOut().catch(() => {})}>退出登录</Button>;
  const wayOn = (
    <>
      <Button type="primary" loading={query.isFetching} onClick={() => query.refetch()}>
        重新检查
      </Button>
      {leave}
    </>
  );
  return (
    <UserLayout branding={query.data} whenClosed={wayOn}>
      <LoadFailed query={query} />
      <div style={{ textAlign: 'center' }}>{leave}</div>
    </UserLayout>
  );
}
