import { Divider, Flex, Segmented, Switch } from 'antd';
import { useAtom } from 'jotai';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { GALLERY } from '../../api/menu';
import { useOverlay } from '../../ui/overlays';
import { Panel } from '../../ui/Panel';
import { ColorChoice } from './ColorChoice';
import { type Preferences, preferencesAtom } from './preferences';
import styles from './Settings.module.css';

type Flag = 'fixedHeader' | 'autoHideHeader' | 'fixedSidebar' | 'colorWeak' | 'multiTab';

export function SettingsPanel() {
  const [preferences, change] = useAtom(preferencesAtom);
  const { close } = useOverlay();
  const isTopMenu = preferences.layout === 'topmenu';

  const flag = (name: Flag, label: string, disabled = false) => (
    <Setting label={label}>
      <Switch
        aria-label={label}
        disabled={disabled}
        checked={preferences[name]}
        onChange={(on) => change({ [name]: on })}
      />
    </Setting>
  );

  return (
    <Panel title="系统设置" size={340} styles={{ mask: { background: 'none' } }}>
      <Flex vertical gap={16}>
        <ColorChoice />
        <Setting label="菜单风格">
          <Segmented<Preferences['menuTheme']>
            aria-label="菜单风格"
            options={[
              { value: 'light', label: '亮色' },
              { value: 'dark', label: '暗色' },
            ]}
            value={preferences.menuTheme}
            onChange={(menuTheme) => change({ menuTheme })}
          />
        </Setting>
        <Divider size="small" />
        <Setting label="导航模式">
          <Segmented<Preferences['layout']>
            aria-label="导航模式"
            options={[
              { value: 'sidemenu', label: '侧边栏' },
              { value: 'topmenu', label: '顶部栏' },
            ]}
            value={preferences.layout}
            onChange={(layout) => change({ layout })}
          />
        </Setting>
        <Setting label="内容区域宽度" hint="仅在顶部栏导航时生效">
          <Segmented<Preferences['contentWidth']>
            aria-label="内容区域宽度"
            options={[
              { value: 'Fixed', label: '固定' },
              { value: 'Fluid', label: '流式', disabled: isTopMenu },
            ]}
            value={preferences.contentWidth}
            onChange={(contentWidth) => change({ contentWidth })}
          />
        </Setting>
        {flag('fixedHeader', '固定顶栏')}
        {flag('autoHideHeader', '下滑时隐藏顶栏', !preferences.fixedHeader)}
        {flag('fixedSidebar', '固定侧边菜单', isTopMenu)}
        <Divider size="small" />
        {flag('colorWeak', '色弱模式')}
        {flag('multiTab', '多页签模式')}
        <Divider size="small" />
        <Link to={GALLERY.path} onClick={close}>
          在组件示例中查看效果
        </Link>
      </Flex>
    </Panel>
  );
}

function Setting({ label, hint, children }: { label: string; hint?: string; children: ReactNode }) {
  return (
    <div className={styles.setting}>
      <span>
        {label}
        {hint && <small>{hint}</small>}
      </span>
      {children}
    </div>
  );
}
