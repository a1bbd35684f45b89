import { Alert, Form, Input, Select } from 'antd';
import { ME, useMe } from '../../api/auth';
import { flatten, isFolder } from '../../api/menu';
import type { Row } from '../../api/rows';
import { useCommand } from '../../api/useCommand';
import { Dialog } from '../../ui/Dialog';
import { useOverlay } from '../../ui/overlays';
import { addToMenu, type Placement } from './api';

const REPORTS_FOLDER = '/online';

export function AddToMenuDialog({ report }: { report: Row }) {
  const { close } = useOverlay();
  const [form] = Form.useForm<Placement>();
  const folders = flatten(useMe().permissions.menu)
    .filter(({ node }) => isFolder(node))
    .map(({ node, parents }) => ({
      value: node.id,
      label: [...parents, node].map(({ meta }) => meta.title).join(' / '),
    }));
  const add = useCommand((placement: Placement) => addToMenu(String(report.code), placement), {
    refreshes: [ME],
    success: '已放入菜单',
    onSuccess: close,
    inlineErrors: true,
  });

  return (
    <Dialog
      title="放入菜单"
      width={460}
      okText="放入"
      confirmLoading={add.isPending}
      onOk={form.submit}
    >
      <Form<Placement>
        form={form}
        name="placement"
        layout="vertical"
        initialValues={{
          name: report.name,
          parentId: folders.find(({ value }) => value === REPORTS_FOLDER)?.value,
        }}
        onFinish={(placement) => add.mutate(placement)}
      >
        <Form.Item name="name" label="菜单名称" rules={[{ required: true, whitespace: true }]}>
          <Input autoComplete="off" />
        </Form.Item>
        <Form.Item
          name="parentId"
          label="上级目录"
          rules={[{ required: true, message: '请选择上级目录' }]}
          extra="放入后，请在「角色管理」中授权给同事。SQL 报表只对数据范围为全部的角色开放。"
        >
          <Select options={folders} />
        </Form.Item>
      </Form>
      {add.error && <Alert type="error" showIcon title={add.error.message} />}
    </Dialog>
  );
}
