import { Form, Input } from 'antd';
import { useCan, useMe } from '../../../api/auth';
import type { Values } from '../../../api/rows';
import { useCommand } from '../../../api/useCommand';
import { FormDialog } from '../../../resource/form/FormDialog';
import { useShow } from '../../../ui/overlays';
import { MESSAGES } from '../sent/api';
import { OutcomeDialog } from '../sent/OutcomeDialog';
import { CHANNELS, MAIL, SMS, sendTest, type Variables } from './api';
import { Trial } from './Trial';

export function SendTestDialog({ template, samples }: { template: Values; samples: Variables }) {
  const show = useShow();
  const { user } = useMe();
  const canFollow = useCan(`${MESSAGES}:view`);
  const channel = String(template.templateType);
  const [label, own] = { [SMS]: ['手机号', user.phone], [MAIL]: ['邮箱', user.email] }[channel] ?? [
    '登录账号',
    user.username,
  ];
  const send = useCommand(
    ({ receiver, testData }: Values) =>
      sendTest(String(template.templateCode), String(receiver), testData as Variables),
    {
      refreshes: [MESSAGES],
      success: canFollow ? undefined : '已提交发送',
      onSuccess: ({ id }) => canFollow && show(<OutcomeDialog id={id} />),
      inlineErrors: true,
    },
  );

  return (
    <FormDialog
      title={`发送测试${CHANNELS[channel]}`}
      okText="发送"
      initialValues={{ receiver: own, testData: samples }}
      extra={
        <>
          <Form.Item
            name="receiver"
            label={`接收人的${label}`}
            rules={[{ required: true, whitespace: true, message: `请输入${label}` }]}
          >
            <Input autoComplete="off" />
          </Form.Item>
          <Form.Item name="testData" label="内容">
            <Trial
              channel={channel}
              templateName={String(template.templateName)}
              templateContent={String(template.templateContent)}
            />
          </Form.Item>
        </>
      }
      onSubmit={(values) => send.mutateAsync(values)}
    />
  );
}
