import { Alert, Button, Form, type FormInstance, type FormRule } from 'antd';
import { type ReactNode, useId, useState } from 'react';
import { ApiError, messageOf } from '../../api/errors';
import { resourceApi } from '../../api/resource';
import type { Values } from '../../api/rows';
import type { FieldDescription } from '../../api/types';
import { Dialog } from '../../ui/Dialog';
import { useOverlay } from '../../ui/overlays';
import type { FormExtensions } from '../extensions';
import { FieldInput } from '../fields/FieldInput';
import { isFileField } from '../fields/files/attachments';
import { useIsUploading } from '../fields/files/useUploads';
import { defaultValues, isBlank } from '../fields/values';
import styles from './FormDialog.module.css';

interface Props {
  base: string;
  title: string;
  fields: FieldDescription[];
  initialValues?: Values;
  form?: FormInstance<Values>;
  controls?: FormExtensions['controls'];
  rules?: Record<string, FormRule[]>;
  /** Shown above the fields. */
  intro?: ReactNode;
  /** Shown under them, inside the form. */
  extra?: ReactNode;
  okText?: string;
  danger?: boolean;
  /** The dialog closes when this succeeds, and shows why if it fails. */
  onSubmit: (values: Values) => Promise<unknown>;
}

const PICKED_KINDS = /^(choice|link|file|district)s?$|^(date|time)$/;
const MOST_FIELDS_IN_ONE_COLUMN = 4;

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

/** A form made from field descriptions: the body of add, edit and every command. */
export function FormDialog({ base, title, fields, intro, okText = '保存', ...props }: Props) {
  const { open, close } = useOverlay();
  const [form] = Form.useForm(props.form);
  const formId = useId();
  const [pending, setPending] = useState(false);
  const [problem, setProblem] = useState<string>();
  const [touched, setTouched] = useState(false);
  const uploading = useIsUploading(resourceApi(base).uploadPath);
  const wide =
    fields.length > MOST_FIELDS_IN_ONE_COLUMN || fields.some(({ kind }) => kind === 'lines');

  async function submit(values: Values) {
    if (pending || uploading || !open) return;
    setPending(true);
    setProblem(undefined);
    try {
      await props.onSubmit(values);
      close();
    } catch (error) {
      const field = fields.find(({ name }) => error instanceof ApiError && error.field === name);
      if (field) {
        form.setFields([{ name: field.name, errors: [messageOf(error)] }]);
        form.scrollToField(field.name, { focus: true });
      } else {
        setProblem(messageOf(error));
      }
    } finally {
      setPending(false);
    }
  }

  function focusFirstField() {
    const typing = document.activeElement?.closest('form')?.id === formId;
    if (fields[0] && !typing) form.focusField(fields[0].name);
  }

  return (
    <Dialog
      title={title}
      width={wide || props.controls ? 680 : 460}
      // One Escape too many, meant for a dropdown, must not cost what was typed.
      keyboard={!touched}
      afterOpenChange={(isOpen) => isOpen && focusFirstField()}
      footer={
        <>
          <Button onClick={close}>取消</Button>
          <Button
            type="primary"
            htmlType="submit"
            form={formId}
            danger={props.danger}
            loading={pending}
            disabled={uploading}
          >
            {okText}
          </Button>
        </>
      }
    >
      {intro && <div className={styles.intro}>{intro}</div>}
      {problem && <Alert className={styles.intro} type="error" showIcon title={problem} />}
      <Form
        form={form}
        name={formId}
        layout="vertical"
        className={wide ? styles.twoColumns : undefined}
        initialValues={props.initialValues ?? defaultValues(fields)}
        scrollToFirstError={{ focus: true }}
        onValuesChange={() => setTouched(true)}
        onFinish={submit}
      >
        {fields.map((field) => {
          const Control = props.controls?.[field.name];
          return (
            <Form.Item
              key={field.name}
              name={field.name}
              label={field.label}
              extra={field.help && <span className={styles.help}>{field.help}</span>}
              required={field.required && field.kind !== 'boolean'}
              rules={[...rulesOf(field), ...(props.rules?.[field.name] ?? [])]}
              validateDebounce={props.rules?.[field.name] ? 300 : undefined}
              className={Control || takesFullRow(field) ? styles.fullRow : undefined}
            >
              {Control ? (
                <Control />
              ) : (
                <FieldInput base={base} field={field} row={props.initialValues} />
              )}
            </Form.Item>
          );
        })}
        {props.extra && <div className={styles.fullRow}>{props.extra}</div>}
      </Form>
    </Dialog>
  );
}
