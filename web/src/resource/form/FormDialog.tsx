import { Alert, Button, Flex, Form, type FormInstance, type FormRule } from 'antd';
import { type ReactNode, useId, useState } from 'react';
import { ApiError, messageOf } from '../../api/errors';
import { resourceApi } from '../../api/resource';
import type { Values } from '../../api/rows';
import type { FieldDescription } from '../../api/types';
import { Dialog } from '../../ui/Dialog';
import { useOverlay } from '../../ui/overlays';
import type { FormExtensions } from '../extensions';
import { useIsUploading } from '../fields/files/useUploads';
import { defaultValues } from '../fields/values';
import { FieldItem } from './FieldItem';
import styles from './FormDialog.module.css';

interface Props {
  base?: string;
  title: string;
  /** A form with a layout of its own leaves these out, and puts its items in `extra`. */
  fields?: FieldDescription[];
  width?: number;
  /** In the footer, across from the buttons. */
  footerStart?: ReactNode;
  initialValues?: Values;
  form?: FormInstance<Values>;
  controls?: FormExtensions['controls'];
  rules?: Record<string, FormRule[]>;
  /** Shown above the fields. */
  intro?: ReactNode;
  /** Shown under them, inside the form. */
  extra?: ReactNode;
  /** The field to start in; the first by default. With `false`, a phone's keyboard stays down. */
  focus?: string | false;
  okText?: string;
  danger?: boolean;
  /** For entering one thing after another: success leaves the dialog open. */
  staysOpen?: boolean;
  /** The dialog closes when this succeeds, and shows why if it fails. */
  onSubmit: (values: Values) => Promise<unknown>;
}

const MOST_FIELDS_IN_ONE_COLUMN = 4;

/** A form made from field descriptions: the body of add, edit and every command. */
export function FormDialog({
  base = '',
  title,
  fields = [],
  intro,
  okText = '保存',
  ...props
}: Props) {
  const { open, close } = useOverlay();
  const [form] = Form.useForm(props.form);
  const formId = useId();
  const [pending, setPending] = useState(false);
  const [problem, setProblem] = useState<string>();
  const [touched, setTouched] = useState(false);
  const uploading = useIsUploading(resourceApi(base).uploadPath);
  const wide =
    fields.length > MOST_FIELDS_IN_ONE_COLUMN || fields.some(({ kind }) => kind === 'lines');
  const itemNames = () => Object.keys(form.getFieldsValue());

  async function submit(values: Values) {
    if (pending || uploading || !open) return;
    setPending(true);
    setProblem(undefined);
    try {
      await props.onSubmit(values);
      if (!props.staysOpen) close();
    } catch (error) {
      const name = itemNames().find((each) => error instanceof ApiError && error.field === each);
      if (name) {
        form.setFields([{ name, errors: [messageOf(error)] }]);
        form.scrollToField(name, { focus: true });
      } else {
        setProblem(messageOf(error));
      }
    } finally {
      setPending(false);
    }
  }

  function focusFirstField() {
    const typing = document.activeElement?.closest('form')?.id === formId;
    const first = props.focus ?? itemNames()[0];
    if (first && !typing) form.focusField(first);
  }

  return (
    <Dialog
      title={title}
      width={props.width ?? (wide || props.controls ? 680 : 460)}
      // One Escape too many, meant for a dropdown, must not cost what was typed.
      keyboard={!touched}
      afterOpenChange={(isOpen) => isOpen && focusFirstField()}
      footer={
        <Flex wrap align="center" justify="flex-end" gap={8}>
          <Flex align="center" gap={12} flex="auto">
            {props.footerStart}
          </Flex>
          <Button onClick={close}>{props.staysOpen ? '关闭' : '取消'}</Button>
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
        </Flex>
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
        scrollToFirstError={{ focus: true, block: 'center' }}
        onValuesChange={() => setTouched(true)}
        onFinish={submit}
      >
        {fields.map((field) => {
          const Control = props.controls?.[field.name];
          return (
            <FieldItem
              key={field.name}
              base={base}
              field={field}
              row={props.initialValues}
              rules={props.rules?.[field.name]}
            >
              {Control && <Control />}
            </FieldItem>
          );
        })}
        {props.extra && <div className={styles.fullRow}>{props.extra}</div>}
      </Form>
    </Dialog>
  );
}
