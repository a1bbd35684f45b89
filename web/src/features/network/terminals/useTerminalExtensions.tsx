import { useCan } from '../../../api/auth';
import type { Extensions } from '../../../resource/extensions';
import { dialable } from '../../../resource/fields/dialable';
import { useShow } from '../../../ui/overlays';
import { orHeadquarters } from '../cells';
import { RequestDialog } from '../transfers/RequestDialog';
import { LocateButton } from './LocateButton';

export const TERMINALS = 'terminal';
export const INFO_PATH = '/terminal/info';

/** What every page that shows a terminal adds to the generic forms and fields. */
export function useTerminalExtensions(): Extensions {
  const show = useShow();
  const transfers = useCan('terminal/transfer:add');
  return {
    formExtra: () => <LocateButton />,
    renderers: { phone: dialable, dealerId: orHeadquarters('dealerId') },
    rowActions: ({ id, status }) =>
      transfers && (status === 'open' || status === 'paused')
        ? [{ title: '申请转移', onClick: () => show(<RequestDialog terminalId={id} />) }]
        : [],
  };
}
