import { useMe } from '../../api/auth';
import { API_BASE } from '../../api/config';
import type { MenuNode } from '../../api/types';
import { resolveAddress } from './address';

/** Gives the outside address of a menu item, if it has one. */
export function useLinks(): (node: MenuNode) => URL | undefined {
  const { user, branding } = useMe();
  const known = {
    origin: location.origin,
    api: new URL(API_BASE, location.origin).href,
    values: {
      username: user.username,
      realname: user.realname,
      userId: user.id,
      tenantId: branding.tenantId,
    },
  };
  return ({ meta }) => (meta.url ? resolveAddress(meta.url, known) : undefined);
}
