import { HOME_PATH } from '../../api/menu';

/** An open page. Its query string is its state, so a new filter does not open a new tab. */
export interface Tab {
  path: string;
  search: string;
  /** Raised to mount the page afresh. */
  generation: number;
}

export type Closing = 'this' | 'left' | 'right' | 'others';

export const HOME_TAB: Tab = { path: HOME_PATH, search: '', generation: 0 };

/** Opens or updates the tab for an address. Gives the same array if nothing changes. */
export function visit(tabs: Tab[], path: string, search: string): Tab[] {
  const open = tabs.find((tab) => tab.path === path);
  if (!open) return [...tabs, { path, search, generation: 0 }];
  return open.search === search
    ? tabs
    : tabs.map((tab) => (tab === open ? { ...tab, search } : tab));
}

/** The tabs that remain after closing relative to `path`. Home always remains. */
export function close(tabs: Tab[], path: string, closing: Closing): Tab[] {
  const at = tabs.findIndex((tab) => tab.path === path);
  const closes = (index: number) =>
    ({ this: index === at, left: index < at, right: index > at, others: index !== at })[closing];
  return tabs.filter((tab, index) => tab.path === HOME_PATH || !closes(index));
}

/** Why a tab cannot be closed, if it cannot. */
export function objection(tabs: Tab[], path: string): string | undefined {
  if (tabs.length === 1) return '这是最后一页，不能再关闭了啦';
  return path === HOME_PATH ? '首页不能关闭!' : undefined;
}
