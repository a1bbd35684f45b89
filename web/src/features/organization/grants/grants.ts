import type { PermissionNode } from '../../../api/types';

export type Grants = ReadonlySet<string>;

/** The permissions at and below a node. A folder is not one itself. */
export function permissionsIn(node: PermissionNode): PermissionNode[] {
  const below = (node.children ?? []).flatMap(permissionsIn);
  return node.kind === 'folder' ? below : [node, ...below];
}

function withAll(grants: Grants, nodes: PermissionNode[], on: boolean): Grants {
  const next = new Set(grants);
  for (const { key } of nodes.filter((node) => node.grantable)) {
    if (on) next.add(key);
    else next.delete(key);
  }
  return next;
}

/** Grants or revokes everything at and below a node, as far as the user may. */
export function setBranch(grants: Grants, node: PermissionNode, on: boolean): Grants {
  return withAll(grants, permissionsIn(node), on);
}

/** A page can be granted alone, to view it; revoking it revokes its actions too. */
export function setPage(grants: Grants, page: PermissionNode, on: boolean): Grants {
  return withAll(grants, on ? [page] : permissionsIn(page), on);
}

/** An action or field is of no use without its page, so granting one grants both. */
export function setAction(
  grants: Grants,
  page: PermissionNode,
  action: PermissionNode,
  on: boolean,
): Grants {
  return withAll(grants, on ? [page, action] : [action], on);
}

export function coverage(grants: Grants, node: PermissionNode): 'none' | 'some' | 'all' {
  const nodes = permissionsIn(node);
  if (!nodes.some(({ key }) => grants.has(key))) return 'none';
  // What the user cannot grant does not count as missing, or the box could never be cleared.
  return nodes.every(({ key, grantable }) => grants.has(key) || !grantable) ? 'all' : 'some';
}
