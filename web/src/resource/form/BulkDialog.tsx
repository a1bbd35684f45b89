import { JOBS } from '../../api/jobs';
import { resourceApi, type Target } from '../../api/resource';
import type { Values } from '../../api/rows';
import type { CommandDescription } from '../../api/types';
import { useCommand } from '../../api/useCommand';
import { formatCount } from '../../ui/format';
import { useShow } from '../../ui/overlays';
import { filledValues } from '../fields/values';
import { JobDialog } from '../jobs/JobDialog';
import { FormDialog } from './FormDialog';

interface Props {
  base: string;
  command: CommandDescription;
  target: Target;
  count: number;
  onStarted: () => void;
}

export function BulkDialog({ base, command, target, count, onStarted }: Props) {
  const { name, title, fields, confirm, danger } = command;
  const show = useShow();
  const start = useCommand((input: Values) => resourceApi(base).bulk(name, target, input), {
    refreshes: [JOBS],
    inlineErrors: true,
    onSuccess: (job) => {
      onStarted();
      show(<JobDialog job={job} />);
    },
  });
  return (
    <FormDialog
      base={base}
      title={`批量${title}`}
      intro={`将对 ${formatCount(count)} 条记录逐条执行「${title}」。${confirm ?? ''}`}
      fields={fields}
      okText={title}
      danger={danger}
      onSubmit={(values) => start.mutateAsync(filledValues(fields, values))}
    />
  );
}
