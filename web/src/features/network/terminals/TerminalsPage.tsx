import { useNavigate } from 'react-router';
import { useCan } from '../../../api/auth';
import { ResourceList } from '../../../resource/ResourceList';
import { INFO_PATH, TERMINALS, useTerminalExtensions } from './useTerminalExtensions';

export default function TerminalsPage() {
  const navigate = useNavigate();
  const extensions = useTerminalExtensions();
  const seesInfo = useCan('terminal/info:view');
  return (
    <ResourceList
      base={TERMINALS}
      {...extensions}
      rowActions={(shop) => {
        const info = { title: '终端信息', onClick: () => navigate(`${INFO_PATH}?id=${shop.id}`) };
        // What a new shop waits for, 开业, must stay in view.
        const offersInfo = seesInfo && !shop.actions.includes('open');
        return [...(offersInfo ? [info] : []), ...(extensions.rowActions?.(shop) ?? [])];
      }}
    />
  );
}
