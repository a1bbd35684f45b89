import { atom, getDefaultStore } from 'jotai';
import { atomWithStorage } from 'jotai/utils';
import { forgetDictionaries } from './dictionaryCache';
import type { PermissionsOut, UserInfo } from './types';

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

/** Set once the server has said that the tenant is suspended or expired. */
export const tenantClosedAtom = atom(false);

const store = getDefaultStore();

export function currentSession(): Session | null {
  return store.get(sessionAtom);
}

export function startSession(session: Omit<Session, 'expiresAt'>): void {
  store.set(rejectionAtom, null);
  store.set(tenantClosedAtom, false);
  store.set(storedAtom, { ...session, expiresAt: Date.now() + SESSION_LIFETIME_MS });
}

const KEPT = [
  'TENANT_ID',
  'Login_Userinfo',
  'LOGIN_USER_BUTTON_AUTH',
  'SYSTEM_BUTTON_AUTH',
  'LOGIN_ROLE_CODES',
] as const;

/**
 * Stores the user and their buttons for as long as the token, for pages framed on this origin.
 * The client itself always asks the server.
 */
export function keepWithSession(session: Session | null, user: UserInfo, grants: PermissionsOut) {
  // An answer may arrive after its session has ended.
  if (!session || session.token !== currentSession()?.token) return;
  const values: Record<(typeof KEPT)[number], unknown> = {
    TENANT_ID: session.tenantId,
    Login_Userinfo: user,
    LOGIN_USER_BUTTON_AUTH: grants.auth,
    SYSTEM_BUTTON_AUTH: grants.allAuth,
    LOGIN_ROLE_CODES: grants.roleCodes,
  };
  for (const key of KEPT) {
    localStorage.setItem(key, JSON.stringify({ value: values[key], expiresAt: session.expiresAt }));
  }
}

function forgetKept(): void {
  for (const key of KEPT) globalThis.localStorage?.removeItem(key);
  forgetDictionaries();
}

if (!currentSession()) forgetKept();

export function rejectSession(reason: 'unauthorized' | 'expired'): void {
  store.set(rejectionAtom, reason);
}

export function closeTenant(): void {
  store.set(tenantClosedAtom, true);
}

export function endSession(): void {
  store.set(rejectionAtom, null);
  store.set(storedAtom, null);
  forgetKept();
}
