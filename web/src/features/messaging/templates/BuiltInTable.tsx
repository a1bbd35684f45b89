import { useQuery, useQueryClient } from '@tanstack/react-query';
import { Table, Tag, Typography } from 'antd';
import { useCan } from '../../../api/auth';
import { resourceApi } from '../../../api/resource';
import { useCommand } from '../../../api/useCommand';
import { ActionButtons } from '../../../resource/ActionButtons';
import { ConfirmDialog } from '../../../ui/ConfirmDialog';
import { useOverlay, useShow } from '../../../ui/overlays';
import { useDevice } from '../../../ui/useDevice';
import { type BuiltInTemplate, CHANNELS, TEMPLATES } from './api';
import { SendTestDialog } from './SendTestDialog';
import { TemplateDialog } from './TemplateDialog';

const api = resourceApi(TEMPLATES);

/** The messages that the product sends by itself. A rewording is a template with the same code. */
export function BuiltInTable({ templates }: { templates: BuiltInTemplate[] }) {
  const show = useShow();
  const queryClient = useQueryClient();
  const isMobile = useDevice() === 'mobile';
  const canSend = useCan(`${TEMPLATES}:send`);
  const verbs = useQuery(api.describe()).data?.verbs ?? [];

  const reword = useCommand(async (builtIn: BuiltInTemplate) => {
    const { overrideId } = builtIn;
    const resource = await queryClient.ensureQueryData(api.describe());
    const row = overrideId ? await queryClient.fetchQuery(api.row(overrideId)) : undefined;
    show(<TemplateDialog resource={resource} row={row} builtIn={builtIn} />);
  });

  function actionsOf(template: BuiltInTemplate) {
    const { overrideId, samples } = template;
    const test = () => show(<SendTestDialog template={template} samples={samples} />);
    return [
      ...(verbs.includes(overrideId ? 'edit' : 'add')
        ? [{ title: '改写', onClick: () => reword.mutate(template) }]
        : []),
      ...(canSend ? [{ title: '发送测试', onClick: test }] : []),
      ...(overrideId && verbs.includes('delete')
        ? [{ title: '恢复默认', onClick: () => show(<RestoreDialog id={overrideId} />) }]
        : []),
    ];
  }

  return (
    <Table<BuiltInTemplate>
      size="middle"
      rowKey="templateCode"
      dataSource={templates}
      pagination={false}
      columns={[
        {
          title: '标题和内容',
          render: (_, { templateName, templateContent, overrideId }) => (
            <div style={{ overflowWrap: 'anywhere' }}>
              <div>
                {templateName} {overrideId && <Tag color="orange">已改写</Tag>}
              </div>
              <Typography.Text type="secondary">{templateContent}</Typography.Text>
            </div>
          ),
        },
        { title: '模板编码', dataIndex: 'templateCode', hidden: isMobile },
        { title: '发送方式', width: 84, render: (_, { templateType }) => CHANNELS[templateType] },
        {
          title: '操作',
          width: isMobile ? 56 : 240,
          render: (_, template) => (
            <ActionButtons actions={actionsOf(template)} room={isMobile ? 1 : 3} />
          ),
        },
      ]}
    />
  );
}

function RestoreDialog({ id }: { id: string }) {
  const { close } = useOverlay();
  const restore = useCommand(() => api.delete([id]), {
    refreshes: [TEMPLATES],
    success: '已恢复默认',
    onSuccess: close,
    inlineErrors: true,
  });
  return (
    <ConfirmDialog title="恢复默认" okText="恢复" command={restore}>
      改写的内容将被删除，之后的消息使用系统自带的文字。
    </ConfirmDialog>
  );
}
