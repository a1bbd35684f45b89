import type { Row } from '../../api/rows';

/** A renderer for a link to a dealer, where none means headquarters. */
export const orHeadquarters = (name: string) => (row: Row) => (row[name] ? undefined : '总部直供');
