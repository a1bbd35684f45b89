import type { SelectProps } from 'antd';
import type { FieldDescription } from '../../api/types';

/** What a `Select` needs in order to offer a field's fixed choices. */
export function choiceProps({ options }: FieldDescription) {
  return {
    allowClear: true,
    options: options.map(({ value, text }) => ({ value, label: text })),
    showSearch: { optionFilterProp: 'label' },
  } satisfies SelectProps;
}
