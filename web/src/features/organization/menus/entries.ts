import type { Values } from '../../../api/rows';
import type { Schemas } from '../api';

export type MenuRow = Schemas['MenuRow'];

/** What an entry is, in the editor's terms. The server knows it by its component and address. */
export const TYPES = {
  folder: '目录',
  link: '外部链接',
  frame: '内嵌网页',
  report: '在线报表',
  button: '按钮',
  page: '页面',
  field: '敏感字段',
};
export type EntryType = keyof typeof TYPES;

const FRAME = 'layouts/IframePageView';
const REPORT = 'modules/online/cgreport/auto/OnlCgreportAutoList';
const REPORT_PATH = '/online/cgreport/';

export function typeOf(row: MenuRow): EntryType {
  if (row.kind !== 'page') return row.kind === 'action' ? 'button' : row.kind;
  if (row.builtIn) return 'page';
  if (row.component === REPORT) return 'report';
  if (row.url.startsWith('/')) return 'page';
  return row.internalOrExternal ? 'link' : 'frame';
}

export const isButton = ({ kind }: MenuRow) => kind === 'action' || kind === 'field';

export function formValues(row: MenuRow): Values {
  return {
    ...row,
    type: typeOf(row),
    parentId: row.parentId || undefined,
    icon: row.icon || undefined,
    report: row.url.slice(REPORT_PATH.length),
    enforced: row.status === '1',
  };
}

/** The form as `add` and `edit` take it. A cleared control is sent as null, because an absent one is kept. */
export function wireValues({ type, report, enforced, ...values }: Values): Values {
  const given = Object.entries(values).map(([name, value]) => [name, value ?? null]);
  const implied = {
    folder: { component: 'layouts/RouteView' },
    link: { component: FRAME, internalOrExternal: true },
    frame: { component: FRAME, internalOrExternal: false },
    report: { component: REPORT, url: `${REPORT_PATH}${report}` },
    button: { menuType: 2, status: enforced ? '1' : '0' },
  }[String(type)];
  return { ...Object.fromEntries(given), ...implied };
}
