import { atom } from 'jotai';
import { personalAtom } from '../../api/personalAtom';

export interface Preferences {
  menuTheme: 'light' | 'dark';
  /** Null follows the tenant's colour. */
  color: string | null;
  layout: 'sidemenu' | 'topmenu';
  contentWidth: 'Fixed' | 'Fluid';
  fixedHeader: boolean;
  autoHideHeader: boolean;
  fixedSidebar: boolean;
  sidebarOpened: boolean;
  colorWeak: boolean;
  multiTab: boolean;
}

const storedAtom = personalAtom<Preferences>('preferences', {
  menuTheme: 'light',
  color: null,
  layout: 'sidemenu',
  contentWidth: 'Fixed',
  fixedHeader: true,
  autoHideHeader: false,
  fixedSidebar: true,
  sidebarOpened: true,
  colorWeak: false,
  multiTab: true,
});

/** Writing one preference also turns off those that make no sense with it. */
export const preferencesAtom = atom(
  (get) => get(storedAtom),
  (_get, set, change: Partial<Preferences>) =>
    set(storedAtom, {
      ...change,
      ...(change.layout === 'topmenu' && { fixedSidebar: false }),
      ...(change.fixedHeader === false && { autoHideHeader: false }),
    }),
);
