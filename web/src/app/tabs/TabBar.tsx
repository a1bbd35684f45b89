import { CloseOutlined } from '@ant-design/icons';
import type { MenuProps } from 'antd';
import { Link } from 'react-router';
import { HOME_PATH } from '../../api/menu';
import { PopupMenu } from '../../ui/PopupMenu';
import styles from './TabBar.module.css';
import { type Closing, close } from './tabs';
import type { Tabs } from './useTabs';

const CLOSINGS: [Closing, string][] = [
  ['left', '关闭左侧'],
  ['right', '关闭右侧'],
  ['others', '关闭其它'],
];

function reveal(tab: HTMLElement | null) {
  tab?.parentElement?.scrollTo({ left: tab.offsetLeft - tab.parentElement.clientWidth / 2 });
}

export function TabBar({ tabs }: { tabs: Tabs }) {
  const menuOf = (path: string): MenuProps['items'] => [
    { key: 'refresh', label: '刷新', onClick: () => tabs.refresh(path) },
    { type: 'divider' },
    { key: 'this', label: '关闭', onClick: () => tabs.close(path, 'this') },
    ...CLOSINGS.map(([closing, label]) => ({
      key: closing,
      label,
      disabled: close(tabs.tabs, path, closing).length === tabs.tabs.length,
      onClick: () => tabs.close(path, closing),
    })),
  ];

  return (
    <nav className={styles.bar} aria-label="已打开的页面">
      {tabs.tabs.map(({ path, search, title }) => {
        const isActive = path === tabs.activePath;
        return (
          <div key={path} className={styles.tab} ref={isActive ? reveal : undefined}>
            <PopupMenu trigger={['contextMenu']} items={menuOf(path)}>
              <Link to={path + search} aria-current={isActive ? 'page' : undefined}>
                {title}
              </Link>
            </PopupMenu>
            {path !== HOME_PATH && (
              <button
                type="button"
                aria-label={`关闭${title}`}
                onClick={() => tabs.close(path, 'this')}
              >
                <CloseOutlined aria-hidden />
              </button>
            )}
          </div>
        );
      })}
    </nav>
  );
}
