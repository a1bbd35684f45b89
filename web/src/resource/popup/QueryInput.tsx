import { DatePicker, Input, InputNumber, Select, Space } from 'antd';
import dayjs from 'dayjs';
import { useState } from 'react';
import type { Filter } from '../../api/rows';
import { DATE_FORMAT } from '../../ui/format';
import { MoneyInput } from '../fields/MoneyInput';
import type { ReportLayout, ReportQueryField } from './api';
import styles from './ReportFilters.module.css';

interface Props {
  field: ReportQueryField;
  choices: ReportLayout['dictOptions'][string] | undefined;
  filter: Filter;
  onChange: (change: Record<string, string | undefined>) => void;
}

/** The control for one query field, and its translation to the list grammar. */
export function QueryInput({
  field: { field, label, view, mode },
  choices,
  filter,
  onChange,
}: Props) {
  const caption = <span className={styles.label}>{label}</span>;
  const bound = (suffix: string, name: string, placeholder: string) => (
    <Bound
      view={view}
      name={name}
      placeholder={placeholder}
      text={filter[`${field}${suffix}`]}
      onChange={(text) => onChange({ [`${field}${suffix}`]: text })}
    />
  );

  if (choices) {
    return (
      <Select<string>
        allowClear
        showSearch={{ optionFilterProp: 'label' }}
        className={styles.single}
        prefix={caption}
        aria-label={label}
        placeholder="全部"
        options={choices.map(({ value, text }) => ({ value: `= ${value}`, label: text }))}
        value={filter[field]}
        onChange={(value) => onChange({ [field]: value })}
      />
    );
  }
  if (mode === 'single' && view === 'text') {
    return (
      <Contains
        label={label}
        pattern={filter[field]}
        onChange={(pattern) => onChange({ [field]: pattern })}
      />
    );
  }
  return (
    <Space.Compact className={mode === 'group' ? styles.range : styles.single}>
      <Space.Addon>{caption}</Space.Addon>
      {mode === 'group' ? bound('_begin', `${label}从`, '从') : bound('', label, '等于')}
      {mode === 'group' && bound('_end', `${label}到`, '到')}
    </Space.Compact>
  );
}

interface ContainsProps {
  label: string;
  pattern: string | undefined;
  onChange: (pattern: string | undefined) => void;
}

/** Spaces around a pasted text stay in the box, but are not searched for. */
function Contains({ label, pattern, onChange }: ContainsProps) {
  const [typed, setTyped] = useState('');
  const wanted = pattern?.replace(/^\*(.*)\*$/s, '$1') ?? '';
  return (
    <Input
      allowClear
      autoComplete="off"
      className={styles.single}
      prefix={<span className={styles.label}>{label}</span>}
      aria-label={label}
      placeholder="包含"
      value={typed.trim() === wanted ? typed : wanted}
      onChange={({ target: { value } }) => {
        setTyped(value);
        onChange(value.trim() && `*${value.trim()}*`);
      }}
    />
  );
}

interface BoundProps {
  view: ReportQueryField['view'];
  name: string;
  placeholder: string;
  text: string | undefined;
  onChange: (text: string | undefined) => void;
}

function Bound({ view, name, placeholder, text, onChange }: BoundProps) {
  const common = { 'aria-label': name, placeholder, style: { flex: 1, minWidth: 0 } };
  switch (view) {
    // A day stands for the whole of it, in a column of times too.
    case 'date':
    case 'datetime':
      return (
        <DatePicker
          {...common}
          suffixIcon={null}
          value={text && dayjs(text).isValid() ? dayjs(text) : null}
          onChange={(day) => onChange(day?.format(DATE_FORMAT))}
        />
      );
    case 'money':
      return (
        <MoneyInput
          {...common}
          value={text && /^-?\d+$/.test(text) ? Number(text) : null}
          onChange={(fen) => onChange(fen?.toString())}
        />
      );
    case 'number':
    case 'id':
      return (
        <InputNumber<string>
          {...common}
          stringMode
          controls={false}
          value={text ?? null}
          onChange={(number) => onChange(number ?? undefined)}
        />
      );
    default:
      return <Input {...common} value={text} onChange={(event) => onChange(event.target.value)} />;
  }
}
