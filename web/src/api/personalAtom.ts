import { atom } from 'jotai';
import { atomWithStorage } from 'jotai/utils';
import { sessionAtom } from './session';

/** A setting that this browser remembers for each user, since tenants may share an origin. */
export function personalAtom<T extends object>(name: string, defaults: T) {
  const byUser = atomWithStorage<Record<string, Partial<T>>>(`doulian:${name}`, {}, undefined, {
    getOnInit: true,
  });
  const user = atom((get) => {
    const session = get(sessionAtom);
    return `${session?.tenantId}:${session?.userId}`;
  });
  return atom(
    (get): T => ({ ...defaults, ...get(byUser)[get(user)] }),
    (get, set, change: Partial<T>) => {
      const all = get(byUser);
      set(byUser, { ...all, [get(user)]: { ...all[get(user)], ...change } });
    },
  );
}
