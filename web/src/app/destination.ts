import { matchPath } from 'react-router';
import { findEntry, HOME_PATH, isFolder, type MenuEntry, visiblePages } from '../api/menu';
import type { PermissionsOut } from '../api/types';

const NOT_FOUND_PATH = '/404';

export type Destination =
  | { kind: 'page'; entry: MenuEntry; path: string }
  | { kind: 'redirect'; to: string }
  | { kind: 'forbidden' }
  | { kind: 'notFound' };

/** What a path leads to for this user. The server's menu is the route table. */
export function destinationOf(
  path: string,
  permissions: Pick<PermissionsOut, 'menu' | 'withheldPaths'>,
): Destination {
  if (path === '/') return { kind: 'redirect', to: HOME_PATH };
  if (path === NOT_FOUND_PATH) return { kind: 'notFound' };

  const plain = path.replace(/\/+$/, '');
  const entry = findEntry(permissions.menu, plain);
  if (entry && !isFolder(entry.node)) {
    return plain === path ? { kind: 'page', entry, path } : { kind: 'redirect', to: plain };
  }
  // An `alwaysShow` folder leads to itself, which is to say to its first page.
  const redirect = entry && !entry.node.alwaysShow && entry.node.redirect;
  if (redirect && redirect !== plain) return { kind: 'redirect', to: redirect };
  const firstPage = entry && visiblePages([entry.node])[0];
  if (firstPage) return { kind: 'redirect', to: firstPage.node.path };
  return permissions.withheldPaths.some((withheld) => matchPath(withheld, path))
    ? { kind: 'forbidden' }
    : { kind: 'redirect', to: NOT_FOUND_PATH };
}
