import type { Values } from '../../../api/rows';
import type { ResourceDescription } from '../../../api/types';

/** The same resource, with an add form that starts from these values. */
export function withDefaults(resource: ResourceDescription, values: Values): ResourceDescription {
  const fields = resource.fields.map((field) => ({
    ...field,
    defaultValue: values[field.name] ?? field.defaultValue,
  }));
  return { ...resource, fields };
}
