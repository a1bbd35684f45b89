import type { MenuNode, PermissionsOut } from './types';

export const HOME_PATH = '/dashboard/analysis';

export interface MenuEntry {
  node: MenuNode;
  /** The folders that hold it, outermost first. */
  parents: MenuNode[];
}

export const isFolder = (node: MenuNode) => node.component === 'layouts/RouteView';

export function flatten(menu: MenuNode[], parents: MenuNode[] = []): MenuEntry[] {
  return menu.flatMap((node) => [
    { node, parents },
    ...flatten(node.children ?? [], [...parents, node]),
  ]);
}

export function findEntry(menu: MenuNode[], path: string): MenuEntry | undefined {
  return flatten(menu).find(({ node }) => node.path === path && node.route !== '0');
}

/** The menu less its hidden items, and less the folders that this leaves empty. */
export function visibleMenu(menu: MenuNode[]): MenuNode[] {
  return menu
    .filter((node) => !node.hidden)
    .map((node) => ({ ...node, children: visibleMenu(node.children ?? []) }))
    .filter((node) => !isFolder(node) || node.children.length > 0);
}

export function visiblePages(menu: MenuNode[]): MenuEntry[] {
  return flatten(visibleMenu(menu)).filter(({ node }) => !isFolder(node));
}

/** Whether a path that is missing from the user's menu is a page that others may open. */
export function isWithheld(path: string, { allAuth }: Pick<PermissionsOut, 'allAuth'>): boolean {
  const base = path
    .slice(1)
    .replace(/\/list$/, '')
    .replace(/^system\//, 'sys/');
  return allAuth.some(({ action }) => action.startsWith(`${base}:`));
}
