import type { Row } from '../../../api/rows';
import type { ResourceDescription } from '../../../api/types';
import { FieldValue } from '../../../resource/fields/FieldValue';
import { isBlank } from '../../../resource/fields/values';

interface Props {
  resource: ResourceDescription;
  row: Row;
  name: string;
}

/** One field of a row, by name, and nothing if it is blank. */
export function Cell({ resource, row, name }: Props) {
  const field = resource.fields.find((it) => it.name === name);
  return field && !isBlank(row[name]) && <FieldValue field={field} row={row} />;
}
