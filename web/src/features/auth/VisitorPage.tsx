import type { ReactNode } from 'react';
import { useSearchParams } from 'react-router';
import { useDocumentTitle } from '../../ui/useDocumentTitle';
import { UserLayout } from './UserLayout';
import { type LoginTenant, useLoginTenant } from './useLoginTenant';

interface Props {
  title: string;
  /** The tenant's code, where the query string does not give it. */
  code?: string;
  children: (tenant: LoginTenant) => ReactNode;
}

/** A page beside the login page, which finds its tenant in the same way. */
export function VisitorPage({ title, code, children }: Props) {
  const [search] = useSearchParams();
  const tenant = useLoginTenant(code ?? search.get('tenant'));
  useDocumentTitle(title, tenant.branding?.name);
  if (!tenant.isReady) return null;
  return <UserLayout branding={tenant.branding}>{children(tenant)}</UserLayout>;
}
