import { Alert, Button, Checkbox, Flex, Form, Input, Select, Tag } from 'antd';
import { client } from '../../../api/client';
import { useCommand } from '../../../api/useCommand';
import { Panel } from '../../../ui/Panel';
import { Card } from '../Cards';
import type { GatewayTrial } from '../types';
import { ROUTES } from './api';

interface Trial {
  method: string;
  path: string;
  headers?: string;
  body?: string;
  send: boolean;
}

const METHODS = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE'].map((value) => ({ value }));

function parseHeaders(text = ''): Record<string, string> {
  const lines = text.split('\n').filter((line) => line.trim());
  const pairs = lines.map((line) => line.split(':'));
  return Object.fromEntries(
    pairs.map(([name = '', ...rest]) => [name.trim(), rest.join(':').trim()]),
  );
}

export function TesterPanel() {
  const [form] = Form.useForm<Trial>();
  const hasBody = (Form.useWatch('method', form) ?? 'GET') !== 'GET';
  const test = useCommand(
    (trial: Trial) =>
      client.post<GatewayTrial>(`${ROUTES}/test`, {
        ...trial,
        headers: parseHeaders(trial.headers),
      }),
    { inlineErrors: true },
  );
  return (
    <Panel title="测试路由" size={640}>
      <Form
        form={form}
        name="trial"
        layout="vertical"
        initialValues={{ method: 'GET', send: false }}
        onFinish={(trial) => test.mutate(trial)}
      >
        <Flex gap={8}>
          <Form.Item name="method" label="方法">
            <Select options={METHODS} style={{ width: 100 }} />
          </Form.Item>
          <Form.Item
            name="path"
            label="路径"
            rules={[{ required: true, message: '请输入路径' }]}
            style={{ flex: 1 }}
          >
            <Input placeholder="/orders/42?full=1" />
          </Form.Item>
        </Flex>
        <Form.Item name="headers" label="请求头">
          <Input.TextArea autoSize={{ minRows: 2 }} placeholder="每行一个，如 X-Kind: 7" />
        </Form.Item>
        {hasBody && (
          <Form.Item name="body" label="请求内容">
            <Input.TextArea autoSize={{ minRows: 2 }} />
          </Form.Item>
        )}
        <Flex justify="space-between" align="center" style={{ marginBottom: 16 }}>
          <Form.Item name="send" valuePropName="checked" noStyle>
            <Checkbox>真的发给目标服务</Checkbox>
          </Form.Item>
          <Button type="primary" htmlType="submit" loading={test.isPending}>
            开始测试
          </Button>
        </Flex>
      </Form>
      <Flex vertical gap={12} aria-live="polite">
        {test.error && <Alert type="error" showIcon title={test.error.message} />}
        {test.data && <Outcome trial={test.data} />}
      </Flex>
    </Panel>
  );
}

function Outcome({ trial: { verdicts, url, headers, answer, failure } }: { trial: GatewayTrial }) {
  const problem = failure ?? (url ? null : '没有路由接收这个请求，网关会返回 404。');
  return (
    <>
      {problem && <Alert type="warning" showIcon title={problem} />}
      <Card title="匹配过程">
        {verdicts.map(({ id, name, objection }) => (
          <div key={id} style={{ paddingBlock: 2 }}>
            <Tag color={objection ? undefined : 'green'}>{objection ? '跳过' : '命中'}</Tag> {name}
            {objection && `：${objection}`}
          </div>
        ))}
      </Card>
      {url && <Transcript title="转发的请求" lines={[url, ...headers]} />}
      {answer && (
        <Transcript
          title="收到的响应"
          lines={[
            `HTTP ${answer.status}，用时 ${answer.millis} 毫秒`,
            ...answer.headers,
            '',
            answer.body,
          ]}
        />
      )}
    </>
  );
}

function Transcript({ title, lines }: { title: string; lines: string[] }) {
  return (
    <Card title={title}>
      <pre style={{ margin: 0, fontSize: 12, whiteSpace: 'pre-wrap', overflowWrap: 'anywhere' }}>
        {lines.join('\n')}
      </pre>
    </Card>
  );
}
