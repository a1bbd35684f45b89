import { useQuery } from '@tanstack/react-query';
import { App, Form } from 'antd';
import { useEffect } from 'react';
import { resourceApi } from '../../api/resource';
import type { Values } from '../../api/rows';
import type { ResourceDescription } from '../../api/types';
import { useCommand } from '../../api/useCommand';
import { asLines } from '../../resource/fields/values';
import { FormDialog } from '../../resource/form/FormDialog';
import { COUNTS } from './api';
import { CountSheet } from './CountSheet';

export function CountDialog({ resource }: { resource: ResourceDescription }) {
  const { message } = App.useApp();
  const [form] = Form.useForm<Values>();
  const holderId = Form.useWatch('holderId', form);
  // The first that this user reaches: their own stock, their company's, or the oldest warehouse.
  const holders = useQuery(resourceApi(COUNTS).options('holderId', { keyword: '' }));
  const add = useCommand(resourceApi(COUNTS).add, {
    refreshes: [COUNTS],
    inlineErrors: true,
    onSuccess: ({ status }) =>
      message.success(status === 'done' ? '账实相符' : '有差异，已提交财务审批'),
  });
  // One holder's figures must not go to another.
  useEffect(() => form.setFieldValue('lines', undefined), [form, holderId]);
  if (holders.isPending) return null;

  const named = (name: string) => resource.fields.filter((field) => field.name === name);
  const lotField = named('lines')[0]?.fields.find(({ name }) => name === 'lotNo');
  const requireCount = async (_: unknown, lines: unknown) => {
    if (asLines(lines).length === 0) throw new Error('请至少填写一个批次的实盘数');
  };
  return (
    <FormDialog
      base={COUNTS}
      form={form}
      title="登记盘点"
      okText="提交"
      width={680}
      fields={[
        ...named('holderId').map((field) => ({ ...field, required: true, help: null })),
        ...named('remark'),
      ]}
      initialValues={{ holderId: holders.data?.[0]?.value }}
      extra={
        typeof holderId === 'string' &&
        lotField && (
          <Form.Item key={holderId} name="lines" rules={[{ validator: requireCount }]}>
            <CountSheet holderId={holderId} lotField={lotField} />
          </Form.Item>
        )
      }
      onSubmit={add.mutateAsync}
    />
  );
}
