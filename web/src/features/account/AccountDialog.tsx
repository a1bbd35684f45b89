import { Form, type FormProps, Input, type ModalProps } from 'antd';
import { type ReactNode, useId } from 'react';
import type { useFormCall } from '../../api/useFormCall';
import { Dialog } from '../../ui/Dialog';
import { Problem } from '../../ui/Problem';

interface Props<Values> extends Pick<ModalProps, 'title' | 'width' | 'okText'> {
  form: FormProps<Values>['form'];
  call: ReturnType<typeof useFormCall>;
  /** Labels beside the fields, for a wide dialog. */
  horizontal?: boolean;
  danger?: boolean;
  onSubmit: (values: Values) => Promise<unknown>;
  children: ReactNode;
}

/** A dialog around a hand-written form. */
export function AccountDialog<Values>({
  form,
  call,
  horizontal,
  danger,
  onSubmit,
  children,
  ...dialog
}: Props<Values>) {
  const name = useId();
  const layout = horizontal
    ? { labelCol: { sm: 6 }, wrapperCol: { sm: 13 }, style: { marginTop: 16 } }
    : { layout: 'vertical' as const, requiredMark: false };
  return (
    <Dialog
      width={440}
      okButtonProps={{ htmlType: 'submit', form: name, danger }}
      confirmLoading={call.isPending}
      afterOpenChange={(isOpen) => {
        const fields = document.getElementById(name);
        if (isOpen && !fields?.contains(document.activeElement))
          fields?.querySelector('input')?.focus();
      }}
      {...dialog}
    >
      <Problem>{call.problem}</Problem>
      <Form
        form={form}
        name={name}
        {...layout}
        onFinish={(values) => call.submit(() => onSubmit(values))}
      >
        {children}
      </Form>
    </Dialog>
  );
}

/** The form's field `password`, which a change to how the user signs in asks for again. */
export function CurrentPasswordField() {
  return (
    <Form.Item
      name="password"
      label="当前密码"
      rules={[{ required: true, message: '请输入当前密码' }]}
    >
      <Input.Password autoComplete="current-password" />
    </Form.Item>
  );
}
