import type { Path } from 'react-router';
import { LOGIN_PATH } from '../features/auth/safeRedirect';

/** The login page, which will lead back to this address. */
export function loginPathFrom({ pathname, search, hash }: Path): string {
  return `${LOGIN_PATH}?${new URLSearchParams({ redirect: pathname + search + hash })}`;
}
