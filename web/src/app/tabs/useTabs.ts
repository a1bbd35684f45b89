import { App } from 'antd';
import { useAtomValue } from 'jotai';
import { useState } from 'react';
import { useLocation, useNavigate } from 'react-router';
import { findEntry } from '../../api/menu';
import type { MenuNode } from '../../api/types';
import { tabTitlesAtom } from '../../ui/useTabTitle';
import { type Closing, close, HOME_TAB, objection, visit } from './tabs';

export type Tabs = ReturnType<typeof useTabs>;

/** The open pages. `activePath` is the page at the present address, if there is one. */
export function useTabs(menu: MenuNode[], activePath: string | undefined) {
  const { message } = App.useApp();
  const { search } = useLocation();
  const navigate = useNavigate();
  const titles = useAtomValue(tabTitlesAtom);
  const [stored, setStored] = useState([HOME_TAB]);
  const visited = activePath ? visit(stored, activePath, search) : stored;
  if (visited !== stored) setStored(visited);

  // A page whose permission has been revoked loses its tab.
  const tabs = visited.flatMap((tab) => {
    const node = findEntry(menu, tab.path)?.node;
    return node ? [{ ...tab, node, title: titles[tab.path + tab.search] ?? node.meta.title }] : [];
  });
  const addressOf = (path: string) => path + (tabs.find((tab) => tab.path === path)?.search ?? '');

  return {
    tabs,
    activePath,
    /** A page's address as it was left, so that returning finds the same filter and page. */
    addressOf,
    refresh: (path: string) => {
      setStored(
        visited.map((tab) =>
          tab.path === path ? { ...tab, generation: tab.generation + 1 } : tab,
        ),
      );
      if (path !== activePath) navigate(addressOf(path));
    },
    close: (path: string, closing: Closing) => {
      const refusal = closing === 'this' && objection(tabs, path);
      if (refusal) return void message.warning(refusal);
      const remaining = close(tabs, path, closing);
      setStored(remaining);
      if (remaining.some((tab) => tab.path === activePath)) return;
      const at = tabs.findIndex((tab) => tab.path === path);
      const neighbour = remaining[Math.min(at, remaining.length - 1)] ?? HOME_TAB;
      navigate(addressOf(closing === 'this' ? neighbour.path : path));
    },
  };
}
