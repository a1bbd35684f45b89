import { HOME_PATH } from '../../api/menu';

export const LOGIN_PATH = '/user/login';
export const REGISTER_PATH = '/user/register';
export const REGISTERED_PATH = '/user/register-result';
export const RECOVERY_PATH = '/user/alteration';

/** Where to go after signing in. The value comes from a link, so it may not leave this site. */
export function safeRedirect(wanted: string | null): string {
  const here = 'http://here.invalid';
  if (!wanted?.startsWith('/')) return HOME_PATH;
  try {
    // Parsed as a browser would, which reads `/\host` and `/<tab>/host` as other sites.
    const { origin, pathname, search, hash } = new URL(wanted, here);
    const isSafe = origin === here && !pathname.startsWith('//') && pathname !== LOGIN_PATH;
    return isSafe ? pathname + search + hash : HOME_PATH;
  } catch {
    return HOME_PATH;
  }
}
