import { useQueryClient } from '@tanstack/react-query';
import { Form } from 'antd';
import { type ReactNode, useState } from 'react';
import { ApiError } from '../../api/errors';
import { resourceApi } from '../../api/resource';
import type { Row, Values } from '../../api/rows';
import type { FieldDescription, ResourceDescription } from '../../api/types';
import { useCommand } from '../../api/useCommand';
import type { FormExtensions } from '../extensions';
import { textOf } from '../fields/FieldValue';
import { changedValues, titleOf } from '../fields/values';
import { FormDialog } from './FormDialog';

function conflictMessage(fields: FieldDescription[], seen: Row, latest: Row): string {
  const theirs = changedValues(fields, seen, latest);
  const changes = fields
    .filter(({ name }) => name in theirs)
    .map((field) => `${field.label}改为「${textOf(field, latest) || '空'}」`);
  const what = changes.length > 0 ? `：${changes.join('，')}` : '';
  return `这条记录刚被 ${latest.updateBy ?? '他人'} 修改${what}。已载入最新内容并保留您的改动，请核对后再次保存。`;
}

interface Props {
  resource: ResourceDescription;
  row: Row;
  form?: FormExtensions;
  extra?: ReactNode;
}

export function EditDialog({ resource, row, form: extensions, extra }: Props) {
  const { base } = resource;
  const api = resourceApi(base);
  const fields = resource.fields.filter((field) => field.onEdit);
  const queryClient = useQueryClient();
  const [form] = Form.useForm<Values>();
  const [seen, setSeen] = useState(row);
  const edit = useCommand((changes: Values) => api.edit(seen, changes), {
    refreshes: [base],
    success: '已保存',
    inlineErrors: true,
  });

  async function save(values: Values) {
    const mine = changedValues(fields, seen, values);
    if (Object.keys(mine).length === 0) return;
    try {
      await edit.mutateAsync(mine);
    } catch (error) {
      if (!(error instanceof ApiError && error.code === 409)) throw error;
      const latest = await queryClient.fetchQuery(api.row(row.id));
      if (latest.version === seen.version) throw error;
      // Someone else saved first. Lay this user's changes over theirs, and let them look.
      setSeen(latest);
      form.setFieldsValue({ ...changedValues(fields, seen, latest), ...mine });
      throw new ApiError(conflictMessage(fields, seen, latest), error.status, error.code);
    }
  }

  return (
    <FormDialog
      base={base}
      title={`编辑「${titleOf(resource, row)}」`}
      fields={fields}
      form={form}
      extra={extra}
      initialValues={seen}
      controls={extensions?.controls}
      rules={extensions?.rules?.(row)}
      onSubmit={save}
    />
  );
}
