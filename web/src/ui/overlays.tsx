import { createContext, type ReactNode, use, useCallback, useRef, useState } from 'react';

interface Overlay {
  open: boolean;
  close: () => void;
  /** Unmounts it, once it has finished animating out. */
  remove: () => void;
}

const ShowContext = createContext<((overlay: ReactNode) => void) | null>(null);
const OverlayContext = createContext<Overlay | null>(null);

/** Holds the dialogs and panels that its children open. Each opening starts with fresh state. */
export function OverlayHost({ children }: { children: ReactNode }) {
  const [shown, setShown] = useState<{ key: number; node: ReactNode }[]>([]);
  const nextKey = useRef(0);
  const show = useCallback((node: ReactNode) => {
    const key = nextKey.current++;
    setShown((all) => [...all, { key, node }]);
  }, []);

  return (
    <ShowContext value={show}>
      {children}
      {shown.map(({ key, node }) => (
        <Slot key={key} remove={() => setShown((all) => all.filter((each) => each.key !== key))}>
          {node}
        </Slot>
      ))}
    </ShowContext>
  );
}

function Slot({ remove, children }: { remove: () => void; children: ReactNode }) {
  const [open, setOpen] = useState(true);
  return (
    <OverlayContext value={{ open, close: () => setOpen(false), remove }}>
      {children}
    </OverlayContext>
  );
}

/** Gives a function that opens a component built on `Dialog` or `Panel`. */
export function useShow() {
  const show = use(ShowContext);
  if (!show) throw new Error('useShow was called outside an OverlayHost');
  return show;
}

/** The dialog or panel that the calling component was shown as. */
export function useOverlay(): Overlay {
  const overlay = use(OverlayContext);
  if (!overlay) throw new Error('useOverlay was called outside an overlay');
  return overlay;
}
