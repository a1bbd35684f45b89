import { App } from 'antd';
import { useAtom } from 'jotai';
import { useMe } from '../../api/auth';
import { PRESET_COLORS } from '../../ui/color';
import { preferencesAtom } from './preferences';
import styles from './Settings.module.css';

export function ColorChoice() {
  const { message } = App.useApp();
  const { branding } = useMe();
  const [preferences, change] = useAtom(preferencesAtom);

  function choose(color: string | null) {
    message.loading({ key: 'theme', content: '正在编译主题！', duration: 0.8 });
    try {
      change({ color });
    } catch {
      // The browser's storage is full or turned off.
      message.error({ key: 'theme', content: 'Failed to update theme' });
    }
  }

  const swatch = (name: string, color: string | null) => (
    <input
      key={name}
      type="radio"
      name="color"
      aria-label={name}
      title={name}
      className={styles.swatch}
      style={{ color: color ?? branding.primaryColor }}
      checked={preferences.color === color}
      onChange={() => choose(color)}
    />
  );

  return (
    <fieldset className={styles.colors}>
      <legend>主题色</legend>
      <div>
        {swatch('企业默认色', null)}
        <span aria-hidden>企业默认色</span>
      </div>
      <div>{PRESET_COLORS.map(({ name, color }) => swatch(name, color))}</div>
    </fieldset>
  );
}
