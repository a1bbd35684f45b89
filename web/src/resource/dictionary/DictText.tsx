import { useQuery } from '@tanstack/react-query';
import { Typography } from 'antd';
import { dictionaryQuery, dictionaryTextsQuery } from '../../api/dictionaries';
import { type DictionaryProps, valuesOf } from './useDictionary';

/** The text of a value, or of several. One that nothing knows is shown as it is. */
export function DictText({ code, value }: Pick<DictionaryProps, 'code' | 'value'>) {
  const values = valuesOf(value);
  const isTable = code.includes(',');
  const items = useQuery({ ...dictionaryQuery(code), enabled: !isTable });
  const texts = values.map((each) => items.data?.find((item) => item.value === each)?.text);
  // A table may be large, and a disabled item is in no list: those are asked for by value.
  const isMissing = texts.includes(undefined) && (isTable || items.isSuccess);
  const asked = useQuery({ ...dictionaryTextsQuery(code, values.join(',')), enabled: isMissing });

  const problem = items.data ? undefined : (items.error ?? asked.error)?.message;
  if (problem) return <Typography.Text type="danger">{problem}</Typography.Text>;
  const complete = isMissing && asked.data?.length === values.length ? asked.data : texts;
  return complete.map((text, index) => text ?? values[index]).join('、');
}
