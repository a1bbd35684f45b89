import type { ImportPlan } from '../../api/resource';
import type { ImportColumn } from '../../api/types';

/** The field that a column feeds: the user's choice, else the server's guess, else ''. */
export function fieldOf({ header, field }: ImportColumn, { mapping }: ImportPlan): string {
  return Object.hasOwn(mapping, header) ? (mapping[header] ?? '') : (field ?? '');
}

/** Points a column at a field, which then loses its former column and its default. */
export function remap(
  plan: ImportPlan,
  columns: ImportColumn[],
  header: string,
  field: string,
): ImportPlan {
  const displaced = columns.filter((column) => field && fieldOf(column, plan) === field);
  const { [field]: _dropped, ...defaults } = plan.defaults;
  return {
    ...plan,
    defaults,
    mapping: {
      ...plan.mapping,
      ...Object.fromEntries(displaced.map((column) => [column.header, ''])),
      [header]: field,
    },
  };
}
