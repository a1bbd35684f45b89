import { Menu, type MenuProps } from 'antd';
import { useState } from 'react';
import { Link } from 'react-router';
import { useMe } from '../../api/auth';
import { findEntry, type MenuEntry, visibleMenu } from '../../api/menu';
import type { MenuNode } from '../../api/types';
import { MenuIcon } from '../../ui/MenuIcon';
import { useLinks } from '../links/useLinks';

interface Props {
  /** The page now showing. */
  entry?: MenuEntry;
  addressOf: (path: string) => string;
  theme: 'light' | 'dark';
  mode: 'inline' | 'horizontal';
  collapsed?: boolean;
  onNavigate?: () => void;
}

const pathsOf = (nodes: MenuNode[] = []) => nodes.map(({ path }) => path);

export function NavMenu({ entry, addressOf, theme, mode, collapsed, onNavigate }: Props) {
  const { menu } = useMe().permissions;
  const linkOf = useLinks();
  const isInline = mode === 'inline' && !collapsed;

  // The user's choice of open folders lasts until the page or the menu's shape changes.
  const context = `${entry?.node.path} ${isInline}`;
  const [opened, setOpened] = useState<{ context: string; keys: string[] }>();
  if (opened?.context !== context)
    setOpened({ context, keys: isInline ? pathsOf(entry?.parents) : [] });
  const openKeys = opened?.keys ?? [];

  function open(keys: string[]) {
    const newest = keys.find((key) => !openKeys.includes(key));
    // Inline, opening a folder closes all but those that hold it.
    const only = isInline && newest && [...pathsOf(findEntry(menu, newest)?.parents), newest];
    setOpened({ context, keys: only || keys });
  }

  const itemsOf = (nodes: MenuNode[]): MenuProps['items'] =>
    nodes.map((node) => {
      const { path, meta, children } = node;
      const item = { key: path, icon: meta.icon && <MenuIcon name={meta.icon} /> };
      if (children?.length) return { ...item, label: meta.title, children: itemsOf(children) };
      const target = meta.target ?? (meta.internalOrExternal ? '_blank' : undefined);
      const label = target ? (
        <a href={linkOf(node)?.href ?? path} target={target} rel="noreferrer">
          {meta.title}
        </a>
      ) : (
        <Link to={addressOf(path)}>{meta.title}</Link>
      );
      return { ...item, title: meta.title, label };
    });

  return (
    <nav aria-label="主菜单" style={{ flex: 1, minWidth: 0 }}>
      <Menu
        mode={mode}
        theme={theme}
        {...(mode === 'inline' && { inlineCollapsed: collapsed })}
        style={{ border: 0, lineHeight: mode === 'horizontal' ? '55px' : undefined }}
        items={itemsOf(visibleMenu(menu))}
        selectedKeys={entry ? [entry.node.path] : []}
        openKeys={openKeys}
        onOpenChange={open}
        onClick={({ domEvent }) => {
          // Enter on an item reaches the menu but not the link inside it.
          if (domEvent.type === 'keydown') {
            domEvent.preventDefault();
            domEvent.currentTarget.querySelector('a')?.click();
          } else {
            onNavigate?.();
          }
        }}
      />
    </nav>
  );
}
