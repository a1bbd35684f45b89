import { Radio, Typography } from 'antd';
import { type DictionaryProps, useDictionary, valuesOf } from './useDictionary';

export function DictRadio({ code, value, onChange, ...rest }: DictionaryProps) {
  const { options, problem } = useDictionary(code);
  if (problem) return <Typography.Text type="danger">{problem}</Typography.Text>;
  return (
    <Radio.Group
      {...rest}
      options={options}
      value={valuesOf(value)[0]}
      onChange={(event) => onChange?.(event.target.value)}
    />
  );
}
