import { Drawer, type DrawerProps } from 'antd';
import { useOverlay } from './overlays';

/** A side drawer to open with `useShow`. */
export function Panel(props: DrawerProps) {
  const { open, close, remove } = useOverlay();
  return (
    <Drawer
      open={open}
      onClose={close}
      afterOpenChange={(isOpen) => isOpen || remove()}
      size={560}
      styles={{ wrapper: { maxWidth: '100vw' }, title: { overflowWrap: 'anywhere' } }}
      {...props}
    />
  );
}
