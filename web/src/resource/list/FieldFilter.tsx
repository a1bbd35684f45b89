import { DatePicker, InputNumber, Select, Space } from 'antd';
import dayjs from 'dayjs';
import type { Filter } from '../../api/rows';
import type { FieldDescription } from '../../api/types';
import { DATE_FORMAT } from '../../ui/format';
import { SearchInput } from '../../ui/SearchInput';
import { useDraft } from '../../ui/useDraft';
import { choiceProps } from '../fields/choiceProps';
import { DistrictInput } from '../fields/DistrictInput';
import { LinkSelect } from '../fields/LinkSelect';
import { MoneyInput } from '../fields/MoneyInput';
import { asStrings } from '../fields/values';
import styles from './FilterBar.module.css';

interface Props {
  base: string;
  field: FieldDescription;
  filter: Filter;
  onChange: (change: Record<string, string | undefined>) => void;
}

const YES_OR_NO = [
  { value: 'true', label: '是' },
  { value: 'false', label: '否' },
];

export function isFilteredOn({ name }: FieldDescription, filter: Filter): boolean {
  return ['', '_begin', '_end', '_MultiString'].some((suffix) => `${name}${suffix}` in filter);
}

/** The control that filters on one field, and its translation to the list grammar. */
export function FieldFilter({ base, field, filter, onChange }: Props) {
  const { name, label } = field;
  const [begin, end, anyOf] = [`${name}_begin`, `${name}_end`, `${name}_MultiString`];
  const prefix = <span className={styles.label}>{label}</span>;
  const common = { prefix, 'aria-label': label, className: styles.control };
  const several = {
    ...common,
    mode: 'multiple' as const,
    maxTagCount: 'responsive' as const,
    popupMatchSelectWidth: 260,
    placeholder: '全部',
    value: (filter[anyOf] ?? filter[name])?.split(',') ?? [],
    onChange: (values: unknown) =>
      onChange({ [name]: undefined, [anyOf]: asStrings(values).join(',') }),
  };

  switch (field.kind) {
    case 'choice':
    case 'choices':
      return <Select {...choiceProps(field)} {...several} />;
    case 'link':
    case 'links':
      return <LinkSelect base={base} field={field} includeDisabled {...several} />;
    case 'district':
    case 'districts':
      return (
        <DistrictInput
          {...common}
          multiple
          placeholder="全部"
          value={several.value}
          onChange={several.onChange}
        />
      );
    case 'boolean':
      return (
        <Select
          {...common}
          allowClear
          placeholder="全部"
          options={YES_OR_NO}
          value={filter[name]}
          onChange={(value) => onChange({ [name]: value })}
        />
      );
    case 'date':
    case 'time': {
      const day = (text?: string) => (text && dayjs(text).isValid() ? dayjs(text) : null);
      return (
        <DatePicker.RangePicker
          prefix={prefix}
          aria-label={label}
          className={styles.range}
          allowEmpty={[true, true]}
          placeholder={['开始', '结束']}
          value={[day(filter[begin]), day(filter[end])]}
          onChange={(days) =>
            onChange({
              [begin]: days?.[0]?.format(DATE_FORMAT),
              [end]: days?.[1]?.format(DATE_FORMAT),
            })
          }
        />
      );
    }
    case 'integer':
    case 'decimal':
    case 'money':
      return (
        <Space.Compact className={styles.range}>
          <Space.Addon>{prefix}</Space.Addon>
          <Bound
            field={field}
            side="最小"
            text={filter[begin]}
            onChange={(text) => onChange({ [begin]: text })}
          />
          <Bound
            field={field}
            side="最大"
            text={filter[end]}
            onChange={(text) => onChange({ [end]: text })}
          />
        </Space.Compact>
      );
    default:
      return (
        <SearchInput
          {...common}
          placeholder="包含"
          value={filter[name]?.replace(/^\*(.*)\*$/s, '$1') ?? ''}
          onSearch={(text) => onChange({ [name]: text.trim() && `*${text.trim()}*` })}
        />
      );
  }
}

interface BoundProps {
  field: FieldDescription;
  side: string;
  text: string | undefined;
  onChange: (text: string | undefined) => void;
}

function Bound({ field, side, text, onChange }: BoundProps) {
  const bound = text && /^-?\d+(\.\d+)?$/.test(text) ? Number(text) : null;
  const { draft, setDraft, commit } = useDraft(bound, (value) => onChange(value?.toString()));
  const props = {
    'aria-label': `${side}${field.label}`,
    placeholder: side,
    style: { flex: 1 },
    value: draft,
    onChange: setDraft,
    onPressEnter: commit,
  };
  if (field.kind === 'money') return <MoneyInput {...props} />;
  return (
    <InputNumber precision={field.kind === 'integer' ? 0 : undefined} controls={false} {...props} />
  );
}
