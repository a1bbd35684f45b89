import { useSyncExternalStore } from 'react';

export type Device = 'mobile' | 'tablet' | 'desktop';

const mobile = matchMedia('(max-width: 767.99px)');
const tablet = matchMedia('(max-width: 1087.99px)');

function subscribe(onChange: () => void) {
  for (const query of [mobile, tablet]) query.addEventListener('change', onChange);
  return () => {
    for (const query of [mobile, tablet]) query.removeEventListener('change', onChange);
  };
}

function currentDevice(): Device {
  if (mobile.matches) return 'mobile';
  return tablet.matches ? 'tablet' : 'desktop';
}

export function useDevice(): Device {
  return useSyncExternalStore(subscribe, currentDevice);
}
