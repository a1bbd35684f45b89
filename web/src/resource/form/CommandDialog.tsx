import type { ReactNode } from 'react';
import { resourceApi } from '../../api/resource';
import type { Row, Values } from '../../api/rows';
import type { CommandDescription, ResourceDescription } from '../../api/types';
import { useCommand } from '../../api/useCommand';
import { filledValues, titleOf } from '../fields/values';
import { FormDialog } from './FormDialog';

interface Props {
  resource: ResourceDescription;
  command: CommandDescription;
  row: Row;
  /** What the user should read first. */
  brief?: ReactNode;
  onDone?: (command: string, row: Row) => void;
}

export function CommandDialog({ resource, command, row, brief, onDone }: Props) {
  const { base } = resource;
  const { name, title, fields, confirm, danger } = command;
  const run = useCommand((input: Values) => resourceApi(base).command(name, row.id, input), {
    refreshes: [base, ...resource.related.map((list) => list.base)],
    success: `${title}成功`,
    onSuccess: (answer) => onDone?.(name, answer),
    inlineErrors: true,
  });
  const question = confirm ?? (fields.length === 0 && `确定要${title}吗？`);
  return (
    <FormDialog
      base={base}
      title={`${title}「${titleOf(resource, row)}」`}
      intro={
        (brief || question) && (
          <>
            {brief}
            {question}
          </>
        )
      }
      fields={fields}
      okText={title}
      danger={danger}
      onSubmit={(values) => run.mutateAsync(filledValues(fields, values))}
    />
  );
}
