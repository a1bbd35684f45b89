import { useAtomValue } from 'jotai';
import { useState } from 'react';
import { Navigate, useSearchParams } from 'react-router';
import { sessionAtom } from '../../api/session';
import { useDocumentTitle } from '../../ui/useDocumentTitle';
import { SignIn } from './SignIn';
import { safeRedirect } from './safeRedirect';
import { UserLayout } from './UserLayout';
import { useLoginTenant } from './useLoginTenant';

export default function LoginPage() {
  const [search] = useSearchParams();
  const linkedCode = search.get('tenant');
  const session = useAtomValue(sessionAtom);
  const tenant = useLoginTenant(linkedCode);
  useDocumentTitle('登录', tenant.branding?.name);

  // Someone who follows another tenant's login link means to sign in there.
  const [arrivedAs] = useState(session?.token);
  const isSwitching =
    session?.token === arrivedAs && linkedCode && tenant.branding?.tenantId !== session?.tenantId;
  if (session && !isSwitching)
    return <Navigate to={safeRedirect(search.get('redirect'))} replace />;
  if (!tenant.isReady) return null;

  return (
    <UserLayout branding={tenant.branding}>
      <SignIn tenant={tenant} />
    </UserLayout>
  );
}
