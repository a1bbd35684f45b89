import { Form, type FormRule } from 'antd';
import type { ReactNode } from 'react';
import type { Values } from '../../api/rows';
import type { FieldDescription } from '../../api/types';
import { FieldInput } from '../fields/FieldInput';
import { isFileField } from '../fields/files/attachments';
import { isBlank } from '../fields/values';
import styles from './FormDialog.module.css';

interface Props {
  base: string;
  field: FieldDescription;
  /** The row that is being edited. */
  row?: Values;
  /** Beyond the field's own. */
  rules?: FormRule[];
  /** A control in place of the field's own. It takes a whole row of the form. */
  children?: ReactNode;
}

const PICKED_KINDS = /^(choice|link|file|district)s?$|^(date|time)$/;

const takesFullRow = (field: FieldDescription) =>
  ['longText', 'boolean', 'districts', 'codes', 'lines'].includes(field.kind) || isFileField(field);

function rulesOf({ kind, label, required, maxLength }: FieldDescription): FormRule[] {
  const validator = async (_: unknown, value: unknown) => {
    if (required && isBlank(typeof value === 'string' ? value.trim() : value)) {
      throw new Error(`请${PICKED_KINDS.test(kind) ? '选择' : '输入'}${label}`);
    }
    // Checked rather than enforced by the input, which would cut pasted text short unnoticed.
    if (maxLength && typeof value === 'string' && [...value].length > maxLength) {
      throw new Error(`${label}不能超过 ${maxLength} 个字符`);
    }
  };
  return [{ validator }];
}

/** A field in a form: its label, control, help and rules. */
export function FieldItem({ base, field, row, rules, children }: Props) {
  return (
    <Form.Item
      name={field.name}
      label={field.label}
      extra={field.help && <span className={styles.help}>{field.help}</span>}
      required={field.required && field.kind !== 'boolean'}
      rules={[...rulesOf(field), ...(rules ?? [])]}
      validateDebounce={rules ? 300 : undefined}
      className={children || takesFullRow(field) ? styles.fullRow : undefined}
    >
      {children ?? <FieldInput base={base} field={field} row={row} />}
    </Form.Item>
  );
}
