import { briefed } from '../../resource/form/briefed';
import { ResourceList } from '../../resource/ResourceList';

const VETTING = 'dealer/clean-sales';
const EVIDENCE = [
  ...['sn', 'flags', 'dealerId', 'dealerAreas', 'districtCode', 'terminalId'],
  ...['soldOn', 'delayDays', 'priceFen', 'remark'],
];
const DIALOGS = briefed(VETTING, { clean: EVIDENCE, invalidate: EVIDENCE });

export default function VettingPage() {
  return <ResourceList base={VETTING} commandDialogs={DIALOGS} />;
}
