import {
  findEntry,
  HOME_PATH,
  isFolder,
  isWithheld,
  type MenuEntry,
  visiblePages,
} from '../api/menu';
import type { PermissionsOut } from '../api/types';

const NOT_FOUND_PATH = '/404';

export type Destination =
  | { kind: 'page'; entry: MenuEntry }
  | { kind: 'redirect'; to: string }
  | { kind: 'forbidden' }
  | { kind: 'notFound' };

/** What a path leads to for this user. The server's menu is the route table. */
export function destinationOf(
  path: string,
  permissions: Pick<PermissionsOut, 'menu' | 'allAuth'>,
): Destination {
  if (path === '/') return { kind: 'redirect', to: HOME_PATH };
  if (path === NOT_FOUND_PATH) return { kind: 'notFound' };

  const entry = findEntry(permissions.menu, path.replace(/\/+$/, ''));
  if (entry && !isFolder(entry.node)) {
    return entry.node.path === path
      ? { kind: 'page', entry }
      : { kind: 'redirect', to: entry.node.path };
  }
  if (entry?.node.redirect) return { kind: 'redirect', to: entry.node.redirect };
  const firstPage = entry && visiblePages([entry.node])[0];
  if (firstPage) return { kind: 'redirect', to: firstPage.node.path };
  return isWithheld(path, permissions)
    ? { kind: 'forbidden' }
    : { kind: 'redirect', to: NOT_FOUND_PATH };
}
