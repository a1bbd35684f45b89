import { useEffect, useState } from 'react';

const THRESHOLD_PX = 100;

/** Whether the page was last scrolled downward, and is well below its top. */
export function useScrolledDown(enabled: boolean): boolean {
  const [down, setDown] = useState(false);
  useEffect(() => {
    if (!enabled) return;
    let last = scrollY;
    const onScroll = () => {
      setDown(scrollY > THRESHOLD_PX && scrollY > last);
      last = scrollY;
    };
    addEventListener('scroll', onScroll, { passive: true });
    return () => removeEventListener('scroll', onScroll);
  }, [enabled]);
  return enabled && down;
}
