import type { ResourceDescription } from '../api/types';

/** What one row is called: the page 机器管理 lists 机器. */
export function nounOf({ title }: ResourceDescription): string {
  return title.replace(/(?<=.)管理$/, '');
}
