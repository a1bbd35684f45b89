import type { ReactNode } from 'react';
import { resourceApi } from '../../api/resource';
import type { Row } from '../../api/rows';
import type { ResourceDescription } from '../../api/types';
import { useCommand } from '../../api/useCommand';
import { filledValues } from '../fields/values';
import { FormDialog } from './FormDialog';

interface Props {
  resource: ResourceDescription;
  onAdded?: (row: Row) => void;
  extra?: ReactNode;
}

export function AddDialog({ resource, onAdded, extra }: Props) {
  const { base } = resource;
  const fields = resource.fields.filter((field) => field.onAdd);
  const add = useCommand(resourceApi(base).add, {
    refreshes: [base],
    success: '已新增',
    onSuccess: onAdded,
    inlineErrors: true,
  });
  return (
    <FormDialog
      base={base}
      title={`新增${resource.noun}`}
      fields={fields}
      extra={extra}
      onSubmit={(values) => add.mutateAsync(filledValues(fields, values))}
    />
  );
}
