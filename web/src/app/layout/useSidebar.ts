import { useAtom } from 'jotai';
import { useState } from 'react';
import { type Device, useDevice } from '../../ui/useDevice';
import { preferencesAtom } from '../settings/preferences';

/** On a desktop the sidebar is as the user left it. On anything narrower it starts closed. */
export function useSidebar() {
  const device = useDevice();
  const [{ sidebarOpened }, change] = useAtom(preferencesAtom);
  const [openOn, setOpenOn] = useState<Device>();
  if (device === 'desktop') {
    return { open: sidebarOpened, toggle: () => change({ sidebarOpened: !sidebarOpened }) };
  }
  const open = openOn === device;
  return { open, toggle: () => setOpenOn(open ? undefined : device) };
}
