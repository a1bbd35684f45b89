import type { Row, Values } from '../../api/rows';
import type { FieldDescription, ResourceDescription } from '../../api/types';

export const isBlank = (value: unknown) =>
  value == null || value === '' || (Array.isArray(value) && value.length === 0);

export const isMultiple = ({ kind }: FieldDescription) =>
  ['choices', 'links', 'districts', 'codes'].includes(kind);

export const isNumeric = ({ kind }: FieldDescription) =>
  ['integer', 'decimal', 'money'].includes(kind);

/** One value or several, as the strings that options use. */
export function asStrings(value: unknown): string[] {
  return isBlank(value) ? [] : [value].flat().map(String);
}

export const asLines = (value: unknown): Values[] => (Array.isArray(value) ? value : []);

/** The fields that can be a column, a filter or a line of the detail view. */
export function shownFields({ fields }: ResourceDescription): FieldDescription[] {
  return fields.filter((field) => field.readable && field.kind !== 'id');
}

export function titleOf({ titleField }: ResourceDescription, row: Row): string {
  return String(row[`${titleField}_dictText`] ?? row[titleField] ?? row.id);
}

/** A value in one spelling, so that two can be compared and a cleared one is sent as null. */
function normalize(field: FieldDescription, value: unknown): unknown {
  if (field.kind === 'lines') {
    const cells = (line: Values) =>
      field.fields.map((it) => [it.name, normalize(it, line[it.name])]);
    return asLines(value).map((line) => Object.fromEntries(cells(line)));
  }
  if (isMultiple(field)) return asStrings(value).sort();
  if (isBlank(value)) return null;
  return field.kind === 'choice' || field.kind === 'link' ? String(value) : value;
}

export function filledValues(fields: FieldDescription[], values: Values): Values {
  const filled = fields.filter(({ name }) => !isBlank(values[name]));
  return Object.fromEntries(filled.map(({ name }) => [name, values[name]]));
}

/** The fields that differ, with their values in `after`. */
export function changedValues(fields: FieldDescription[], before: Values, after: Values): Values {
  const changes: Values = {};
  for (const field of fields) {
    const [from, to] = [before, after].map((values) => normalize(field, values[field.name]));
    if (JSON.stringify(from) !== JSON.stringify(to)) changes[field.name] = to;
  }
  return changes;
}

/** Whether an import must supply the field, by a column or by a default of its own. */
export const isNeeded = (field: FieldDescription) => field.required && field.defaultValue == null;

export function defaultValues(fields: FieldDescription[]): Values {
  const defaultOf = (field: FieldDescription) =>
    field.defaultValue ?? (field.kind === 'boolean' ? false : undefined);
  return Object.fromEntries(fields.map((field) => [field.name, defaultOf(field)]));
}
