import { briefed } from '../../resource/form/briefed';
import { ResourceList } from '../../resource/ResourceList';

const ACTIVITIES = 'terminal/activity';
const PLAN = ['name', 'dealerId', 'terminalIds', 'startsOn', 'endsOn', 'budgetFen', 'plan'];
const REPORT = ['name', 'dealerId', 'budgetFen', 'spendFen', 'outcome', 'photos'];
const DIALOGS = briefed(ACTIVITIES, {
  approve: PLAN,
  reject: PLAN,
  report: ['name', 'budgetFen'],
  settle: REPORT,
  return: REPORT,
});

export default function ActivitiesPage() {
  return <ResourceList base={ACTIVITIES} commandDialogs={DIALOGS} />;
}
