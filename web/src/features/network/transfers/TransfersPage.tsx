import { useQuery } from '@tanstack/react-query';
import { resourceApi } from '../../../api/resource';
import type { Row } from '../../../api/rows';
import { briefed } from '../../../resource/form/briefed';
import { CommandDialog } from '../../../resource/form/CommandDialog';
import { ResourceList } from '../../../resource/ResourceList';
import { orHeadquarters } from '../cells';
import { RequestDialog, TRANSFERS } from './RequestDialog';

const ASKED = [
  'kind',
  'terminalId',
  'sn',
  'fromDealerId',
  'toDealer',
  'toTerminalId',
  'sns',
  'reason',
];

function summaryOf(transfer: Row): string {
  const shop = `「${transfer.terminalId_dictText}」`;
  if (transfer.sn) return `机器 ${transfer.sn} 将从${shop}转来。`;
  const count = Array.isArray(transfer.sns) ? transfer.sns.length : 0;
  const machines = count > 0 ? `连同 ${count} 台机器` : '';
  return `${shop}（${transfer.address}）将${machines}转来。`;
}

/** Asks for a shop only when a machine comes with none chosen. */
function AcceptDialog({ transfer }: { transfer: Row }) {
  const { data: resource } = useQuery(resourceApi(TRANSFERS).describe());
  const accept = resource?.commands.find(({ name }) => name === 'accept');
  if (!resource || !accept) return null;
  const asked = transfer.sn && !transfer.toTerminalId ? accept.fields : [];
  const command = {
    ...accept,
    confirm: summaryOf(transfer) + accept.confirm,
    fields: asked.map((field) => ({ ...field, required: true })),
  };
  return <CommandDialog resource={resource} command={command} row={transfer} />;
}

// Each side can open only its own, so a link would often lead nowhere.
const plain = (name: string) => (row: Row) =>
  row[name] ? String(row[`${name}_dictText`]) : undefined;
const party = (name: string) => (row: Row) => plain(name)(row) ?? orHeadquarters(name)(row);

export default function TransfersPage() {
  return (
    <ResourceList
      base={TRANSFERS}
      addDialog={() => <RequestDialog />}
      commandDialogs={{
        ...briefed(TRANSFERS, { approve: ASKED, reject: ASKED }),
        accept: (transfer) => <AcceptDialog transfer={transfer} />,
      }}
      renderers={{
        terminalId: plain('terminalId'),
        toTerminalId: plain('toTerminalId'),
        fromDealerId: party('fromDealerId'),
        toDealer: party('toDealer'),
      }}
    />
  );
}
