import { MinusCircleOutlined } from '@ant-design/icons';
import { Select } from 'antd';
import type { FieldDescription } from '../../api/types';
import { IconButton } from '../../ui/IconButton';
import { FieldInput } from '../fields/FieldInput';
import { asStrings, isMultiple, isNumeric } from '../fields/values';
import styles from './AdvancedQuery.module.css';
import { type Rule, rulesFor } from './rules';

interface Props {
  base: string;
  name: string;
  fields: FieldDescription[];
  rule: Rule;
  onChange: (rule: Rule) => void;
  onRemove: () => void;
}

const YES_OR_NO = [
  { value: 'true', text: '是', color: null, disabled: false },
  { value: 'false', text: '否', color: null, disabled: false },
];

export function ruleOn(field: FieldDescription): Rule {
  return { field: field.name, rule: Object.keys(rulesFor(field))[0] ?? 'eq', val: '' };
}

/** The field as a rule's value is entered: one choice or several, a day for a time, plain text. */
function asOperand(field: FieldDescription, several: boolean): FieldDescription {
  switch (field.kind) {
    case 'boolean':
      return { ...field, kind: 'choice', options: YES_OR_NO };
    case 'choice':
    case 'choices':
      // Rows keep a choice that has since been disabled.
      return {
        ...field,
        kind: several ? 'choices' : 'choice',
        options: field.options.map((option) => ({ ...option, disabled: false })),
      };
    case 'link':
    case 'links':
      return { ...field, kind: several ? 'links' : 'link' };
    case 'date':
    case 'time':
      return { ...field, kind: 'date' };
    default:
      return isNumeric(field) ? field : { ...field, kind: 'text' };
  }
}

function typedValue(operand: FieldDescription, text: string): unknown {
  if (!text) return null;
  if (isMultiple(operand)) return text.split(',');
  return isNumeric(operand) ? Number(text) : text;
}

export function RuleEditor({ base, name, fields, rule, onChange, onRemove }: Props) {
  // A saved query may name a field that this user can no longer see. It stays, to be removed.
  const field = fields.find((each) => each.name === rule.field);
  const operand = field && asOperand(field, rule.rule === 'in');
  const hint = operand?.kind === 'text' && rule.rule === 'in' && { placeholder: '用逗号分隔' };
  const entered = (value: unknown) =>
    hint ? String(value).replaceAll('，', ',') : asStrings(value).join();

  return (
    <fieldset className={styles.rule} aria-label={name}>
      <Select
        aria-label="字段"
        showSearch={{ optionFilterProp: 'label' }}
        popupMatchSelectWidth={false}
        status={field ? undefined : 'error'}
        options={fields.map((each) => ({ value: each.name, label: each.label, field: each }))}
        value={rule.field}
        onSelect={(chosen, option) => chosen !== rule.field && onChange(ruleOn(option.field))}
      />
      <Select
        aria-label="规则"
        options={Object.entries(field ? rulesFor(field) : {}).map(([value, label]) => ({
          value,
          label,
        }))}
        value={rule.rule}
        onChange={(next) =>
          onChange({ ...rule, rule: next, val: rule.rule === 'in' ? '' : rule.val })
        }
      />
      <div className={styles.value}>
        {operand && (
          <FieldInput
            {...hint}
            {...(operand.kind.startsWith('link') && { includeDisabled: true })}
            aria-label="值"
            base={base}
            field={operand}
            value={typedValue(operand, rule.val)}
            onChange={(value) => onChange({ ...rule, val: entered(value) })}
          />
        )}
      </div>
      <IconButton label="删除条件" icon={<MinusCircleOutlined />} onClick={onRemove} />
    </fieldset>
  );
}
