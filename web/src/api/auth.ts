import { queryOptions, useQuery } from '@tanstack/react-query';
import { allows } from './buttons';
import { client, request } from './client';
import { routable } from './menu';
import { endSession, startSession } from './session';
import type { Branding, LoginOut, PermissionsOut, UserInfo } from './types';

export interface Credentials {
  username: string;
  password: string;
  captcha?: string;
  checkKey?: number;
}

export interface PasswordChange {
  oldpassword: string;
  password: string;
  confirmpassword: string;
}

const asVisitorOf = (tenantId: number) => ({ 'X-Tenant-Id': String(tenantId) });

/** The tenant with this code; without one, the host name's tenant or else the platform. */
export const brandingByCode = (code: string) =>
  queryOptions({
    queryKey: ['public/branding', code],
    queryFn: () =>
      request<Branding>('GET', 'public/branding', { query: { tenant: code }, headers: {} }),
  });

export async function fetchCaptcha(tenantId: number) {
  const key = Date.now();
  const headers = asVisitorOf(tenantId);
  return { key, image: await request<string>('GET', `sys/randomImage/${key}`, { headers }) };
}

export async function signIn(tenantId: number, body: Credentials): Promise<void> {
  const headers = asVisitorOf(tenantId);
  const { token, userInfo } = await request<LoginOut>('POST', 'sys/login', { body, headers });
  startSession({ token, tenantId, userId: userInfo.id });
}

/** Signs out here even if the server cannot be told. */
export function signOut(): Promise<unknown> {
  return request('POST', 'sys/logout').finally(endSession);
}

export function changePassword(change: PasswordChange): Promise<unknown> {
  return client.put('sys/user/updatePassword', change);
}

/** The query key of all that describes the signed-in user. */
export const ME = 'me';

export const meQuery = queryOptions({
  queryKey: [ME],
  queryFn: async () => {
    const [user, branding, permissions] = await Promise.all([
      client.get<UserInfo>('user/info'),
      client.get<Branding>('public/branding'),
      client.get<PermissionsOut>('sys/permission/getUserPermissionByToken'),
    ]);
    if (!permissions.menu?.length) {
      throw new Error('getPermissionList: permissions must be a non-null array !');
    }
    const menu = routable(permissions.menu, permissions);
    return { user, branding, permissions: { ...permissions, menu } };
  },
  staleTime: 30_000,
});

/** The signed-in user, their tenant and their grants. The shell loads them before any page. */
export function useMe() {
  const { data } = useQuery(meQuery);
  if (!data) throw new Error('useMe was called outside the shell');
  return data;
}

/**
 * Whether to offer something: by the user's grants or, in a form whose data brings a
 * `permissionList`, by that. The server still decides whether it is allowed.
 */
export function useCan(permission: string, permissionList?: { action: string }[]): boolean {
  const { permissions } = useMe();
  return allows(permissionList ? { auth: permissionList } : permissions, permission);
}
