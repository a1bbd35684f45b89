import { useMe } from '../../api/auth';
import { visibleMenu, visiblePages } from '../../api/menu';

/** The addresses of the pages that this user may open. */
export function useOpenPaths(): Set<string> {
  const { permissions } = useMe();
  return new Set(visiblePages(visibleMenu(permissions.menu)).map(({ node }) => node.path));
}
