import { atom, getDefaultStore } from 'jotai';
import { atomWithStorage } from 'jotai/utils';

export interface Session {
  token: string;
  tenantId: number;
  userId: string;
  /** Epoch milliseconds. */
  expiresAt: number;
}

const SESSION_LIFETIME_MS = 7 * 24 * 60 * 60 * 1000;

// Other browser tabs follow this storage key, so signing out in one signs out all.
const storedAtom = atomWithStorage<Session | null>('Access-Token', null, undefined, {
  getOnInit: true,
});

export const sessionAtom = atom((get) => {
  const session = get(storedAtom);
  return session && session.expiresAt > Date.now() ? session : null;
});

/** Set once the server has refused the token; the shell then tells the user and signs out. */
export const rejectionAtom = atom<'unauthorized' | 'expired' | null>(null);

const store = getDefaultStore();

export function currentSession(): Session | null {
  return store.get(sessionAtom);
}

export function startSession(session: Omit<Session, 'expiresAt'>): void {
  store.set(rejectionAtom, null);
  store.set(storedAtom, { ...session, expiresAt: Date.now() + SESSION_LIFETIME_MS });
}

export function rejectSession(reason: 'unauthorized' | 'expired'): void {
  store.set(rejectionAtom, reason);
}

export function endSession(): void {
  store.set(rejectionAtom, null);
  store.set(storedAtom, null);
}
