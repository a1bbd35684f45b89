import type { SelectProps } from 'antd';
import type { FieldDescription } from '../../api/types';

/**
 * What a `Select` needs in order to offer a field's fixed choices. A form passes the values that its
 * row has: only those stay available once the tenant disables them. A filter may name any.
 */
export function choiceProps({ options }: FieldDescription, kept?: string[]) {
  return {
    allowClear: true,
    options: options.map(({ value, text, disabled }) => ({
      value,
      label: disabled ? `${text}（已停用）` : text,
      disabled: disabled && kept !== undefined && !kept.includes(value),
    })),
    showSearch: { optionFilterProp: 'label' },
  } satisfies SelectProps;
}
