import type { MenuNode } from '../api/types';
import { ResourceList } from './ResourceList';

/** The page of every menu item that names a resource and has no component of its own. */
export default function ResourcePage({ node }: { node: MenuNode }) {
  const base = node.meta.resource;
  if (!base) throw new Error(`MODULE_NOT_FOUND: ${node.component}`);
  return <ResourceList base={base} />;
}
