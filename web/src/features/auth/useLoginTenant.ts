import { useQuery, useQueryClient } from '@tanstack/react-query';
import { useAtom } from 'jotai';
import { atomWithStorage } from 'jotai/utils';
import { useState } from 'react';
import { brandingByCode } from '../../api/auth';
import { signInOptions, visitorOf } from '../../api/signIn';
import { useDebounced } from '../../ui/useDebounced';

export type LoginTenant = ReturnType<typeof useLoginTenant>;

const PLATFORM_ID = 0;

const lastCodeAtom = atomWithStorage('doulian:company-code', '', undefined, { getOnInit: true });

/** The tenant being signed in to: from the link, the host name, or the company code typed. */
export function useLoginTenant(linkedCode: string | null) {
  const queryClient = useQueryClient();
  const [lastCode, setLastCode] = useAtom(lastCodeAtom);
  const [typed, setTyped] = useState(linkedCode ?? lastCode);

  const byHost = useQuery(brandingByCode(''));
  const hostDecides = !linkedCode && (byHost.data?.tenantId ?? PLATFORM_ID) !== PLATFORM_ID;
  const code = hostDecides ? '' : typed.trim();
  const settledCode = useDebounced(code);
  const byCode = useQuery(brandingByCode(settledCode));

  // Held while the next code is looked up, so that the page does not flash.
  const [branding, setBranding] = useState(byCode.data);
  const latest = byCode.isPending ? branding : (byCode.data ?? byHost.data);
  if (latest !== branding) setBranding(latest);

  const options = useQuery({
    ...signInOptions(branding?.tenantId ?? PLATFORM_ID),
    enabled: branding !== undefined && !branding.closure,
  });

  // For submitting, which may come before the pause that looks the code up.
  const resolve = () => queryClient.fetchQuery(brandingByCode(code));

  return {
    branding,
    /** The ways in that it offers besides a password. */
    options: options.data,
    /** The address of another page that comes before signing in, for the same tenant. */
    link: (path: string) => (code ? `${path}?${new URLSearchParams({ tenant: code })}` : path),
    isReady: !byHost.isPending && (branding !== undefined || !byCode.isPending),
    asksForCode: !hostDecides,
    code: typed,
    setCode: setTyped,
    problem: settledCode === code ? byCode.error?.message : undefined,
    resolve,
    post: async <T>(path: string, body: object) =>
      visitorOf((await resolve()).tenantId).post<T>(path, body),
    remember: () => setLastCode(code),
  };
}
