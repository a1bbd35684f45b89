import { briefed } from '../../resource/form/briefed';
import { ResourceList } from '../../resource/ResourceList';

const FEEDBACK = 'terminal/feedback';
const EXCHANGE = ['terminalId', 'sn', 'content', 'photos', 'reply', 'followUp'];
const DIALOGS = briefed(FEEDBACK, { reply: EXCHANGE, pursue: EXCHANGE });

export default function FeedbackPage() {
  return <ResourceList base={FEEDBACK} commandDialogs={DIALOGS} />;
}
