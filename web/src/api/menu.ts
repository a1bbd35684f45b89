import { matchPath } from 'react-router';
import { allows } from './buttons';
import type { MenuNode, PermissionsOut } from './types';

export const HOME_PATH = '/dashboard/analysis';

/** The gallery is this client's own, so no server's menu lists it. */
export const GALLERY: MenuNode = {
  id: 'TestHome',
  name: 'TestHome',
  path: '/test/home',
  component: 'TestHome',
  route: '1',
  hidden: true,
  meta: {
    title: '组件示例',
    icon: null,
    resource: null,
    keepAlive: true,
    internalOrExternal: false,
  },
};

export interface MenuEntry {
  node: MenuNode;
  /** The folders that hold it, outermost first. */
  parents: MenuNode[];
}

export const isFrame = (node: MenuNode) => node.component === 'layouts/IframePageView';
export const isFolder = (node: MenuNode) =>
  node.component.includes('layouts') && !isFrame(node) && !node.meta.url;

export function flatten(menu: MenuNode[], parents: MenuNode[] = []): MenuEntry[] {
  return menu.flatMap((node) => [
    { node, parents },
    ...flatten(node.children ?? [], [...parents, node]),
  ]);
}

/** The server's menu as this client routes by it. */
export function routable(menu: MenuNode[], grants: Pick<PermissionsOut, 'auth'>): MenuNode[] {
  const permitted = ({ meta: { permissionList } }: MenuNode) =>
    !permissionList?.length || permissionList.some((action) => allows(grants, action));
  return menu.filter(permitted).map((node) => ({
    ...node,
    // A link's path is a hash of its address, with no slash.
    path: node.path.startsWith('/') ? node.path : `/${node.path}`,
    children: node.children && routable(node.children, grants),
  }));
}

/** A path that is written out wins over one with a `:parameter`. */
export function findEntry(menu: MenuNode[], path: string): MenuEntry | undefined {
  const routes = flatten(menu).filter(({ node }) => node.route !== '0');
  return (
    routes.find(({ node }) => node.path === path) ??
    routes.find(({ node }) => node.path.includes('/:') && matchPath(node.path, path))
  );
}

/** The menu less its hidden items, and less the folders that this leaves empty. */
export function visibleMenu(menu: MenuNode[]): MenuNode[] {
  return menu
    .filter((node) => !node.hidden && !node.meta.hidden)
    .map((node) => ({ ...node, children: visibleMenu(node.children ?? []) }))
    .filter((node) => !isFolder(node) || node.children.length > 0);
}

export function visiblePages(menu: MenuNode[]): MenuEntry[] {
  return flatten(visibleMenu(menu)).filter(({ node }) => !isFolder(node));
}
