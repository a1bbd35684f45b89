import { useNavigate } from 'react-router';
import { useCommand } from '../../../api/useCommand';
import { useShow } from '../../../ui/overlays';
import { INBOX, markRead, type Notice } from './api';
import { NoticeDialog } from './NoticeDialog';

/** Gives a function that marks a notice read, and then shows it or the page that it stands for. */
export function useOpenNotice() {
  const show = useShow();
  const navigate = useNavigate();
  const read = useCommand(markRead, { refreshes: [INBOX] });

  return (notice: Notice) => {
    const { id, readFlag, openType, openPage } = notice;
    if (readFlag === '0') read.mutate(id);
    if (openType === 'component' && openPage) navigate(openPage);
    else show(<NoticeDialog notice={notice} onHandle={(page) => navigate(page)} />);
  };
}
