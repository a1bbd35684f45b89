import { Select } from 'antd';
import { DictText } from './DictText';
import { type DictionaryProps, useDictionary, valuesOf } from './useDictionary';

const BLANK = { value: '', label: '请选择' };

/** Picks one item, or several. A single choice is cleared by the blank 请选择. */
export function DictSelect({
  code,
  multiple,
  value,
  onChange,
  ...rest
}: DictionaryProps & { multiple?: boolean }) {
  const { options, isLoading, problem } = useDictionary(code);
  const values = valuesOf(value);
  return (
    <Select<string | string[]>
      {...rest}
      allowClear
      style={{ width: '100%' }}
      mode={multiple ? 'multiple' : undefined}
      showSearch={{ optionFilterProp: 'label' }}
      loading={isLoading}
      status={problem ? 'error' : undefined}
      placeholder={problem ?? BLANK.label}
      options={multiple ? options : [BLANK, ...options]}
      labelRender={(chosen) => <DictText code={code} value={chosen.value} />}
      value={multiple ? values : values[0]}
      onChange={(chosen) => onChange?.([chosen].flat().join(',') || undefined)}
    />
  );
}
