import { useMe } from '../../../api/auth';
import type { Values } from '../../../api/rows';
import { useShow } from '../../../ui/overlays';
import { NoticeDialog } from '../notices/NoticeDialog';
import { asNotice } from './api';

/** Gives a function that shows an announcement as its readers will see it. */
export function usePreview() {
  const show = useShow();
  const { realname } = useMe().user;
  return (row: Values) =>
    show(
      <NoticeDialog
        notice={asNotice(row, realname)}
        // The author is only trying the link, and may have unsaved text here.
        okClose={false}
        onHandle={(page) => open(`/${page.replace(/^[/\\]+/, '')}`, '_blank', 'noreferrer')}
      />,
    );
}
