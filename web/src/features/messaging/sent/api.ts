import type { Row } from '../../../api/rows';

export const MESSAGES = 'message/sysMessage';

export const WAITING = '0';
export const SENT = '1';
export const FAILED = '2';

/** How often a message on its way is looked at. */
export const WATCH_MS = 2000;

export const statusOf = ({ status }: Row) => String(status);
