import { useQuery } from '@tanstack/react-query';
import { Alert } from 'antd';
import { client } from '../../api/client';
import type { Row } from '../../api/rows';
import { Loaded } from '../../ui/Loaded';
import { answerLines, Checklist, type PatrolItem } from './Checklist';
import { VisitDialog } from './VisitDialog';

export const PATROLS = 'terminal/patrol';

export function PatrolDialog({ patrol }: { patrol: Row }) {
  const checklist = useQuery({
    queryKey: [PATROLS, 'checklist', patrol.id],
    queryFn: ({ signal }) => client.get<PatrolItem[]>(`${PATROLS}/checklist`, {}, signal),
    gcTime: 0,
  });
  return (
    <VisitDialog
      base={PATROLS}
      command="complete"
      action="提交巡检"
      visit={patrol}
      inputOf={({ answers }) => ({ answers: answerLines(answers) })}
    >
      <Loaded query={checklist}>
        {(items) =>
          items.length > 0 ? (
            <Checklist items={items} />
          ) : (
            <Alert showIcon type="warning" title="还没有检查项目，请总部先在「巡检项目」中添加" />
          )
        }
      </Loaded>
    </VisitDialog>
  );
}
