interface Entry {
  action: string;
  type?: string;
  status?: string;
}

const DATA_PERMISSION = '2';
const UNENFORCED = '0';

const lists = (entries: Entry[], action: string) =>
  entries.some((entry) => entry.action.split(',').some((each) => each.trim() === action));

/** Whether a control is offered: its action is among `auth`, or `allAuth` says it is not enforced. */
export function allows(
  { auth, allAuth = [] }: { auth: Entry[]; allAuth?: Entry[] },
  action: string,
): boolean {
  const buttons = auth.filter(({ type }) => type !== DATA_PERMISSION);
  const unenforced = allAuth.filter(({ status }) => status === UNENFORCED);
  return lists(buttons, action) || lists(unenforced, action);
}
