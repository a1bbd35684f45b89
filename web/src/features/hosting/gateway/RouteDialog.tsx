import { MinusCircleOutlined, PlusOutlined } from '@ant-design/icons';
import { useQuery } from '@tanstack/react-query';
import {
  Alert,
  AutoComplete,
  Button,
  Checkbox,
  Flex,
  Form,
  Input,
  InputNumber,
  Select,
} from 'antd';
import { ApiError } from '../../../api/errors';
import { useCommand } from '../../../api/useCommand';
import { Dialog } from '../../../ui/Dialog';
import { IconButton } from '../../../ui/IconButton';
import { useOverlay } from '../../../ui/overlays';
import type { GatewayRoute } from '../types';
import { ROUTES, saveRoutes, tableQuery } from './api';
import { FILTERS, fromInputs, PREDICATES, type Rule, type RuleKind, toInputs } from './rules';

type Draft = Omit<GatewayRoute, 'predicates' | 'filters'> & { predicates: Rule[]; filters: Rule[] };

const BLANK: GatewayRoute = {
  id: '',
  name: '',
  uri: '',
  status: 1,
  public: false,
  timeoutSeconds: 30,
  predicates: [{ name: 'Path', args: [] }],
  filters: [{ name: 'StripPrefix', args: ['1'] }],
};

export function RouteDialog({ route = BLANK }: { route?: GatewayRoute }) {
  const { close } = useOverlay();
  const [form] = Form.useForm<Draft>();
  const { data: table } = useQuery(tableQuery);
  const isNew = route === BLANK;
  const save = useCommand(
    async (draft: Draft) => {
      const place = table?.routes.findIndex(({ id }) => id === route.id) ?? -1;
      // Others' changes to other routes are kept, but this one must be as the form found it.
      if (!table || (!isNew && JSON.stringify(table.routes[place]) !== JSON.stringify(route))) {
        throw new ApiError('这条路由已被他人修改或删除，请关闭窗口后重新编辑', 200);
      }
      const [predicates, filters] = [
        draft.predicates.map(fromInputs),
        draft.filters.map(fromInputs),
      ];
      const edited = { ...route, ...draft, predicates, filters };
      const others = table.routes.map((each, at) => (at === place ? edited : each));
      return saveRoutes(table, isNew ? [...others, edited] : others);
    },
    { refreshes: [ROUTES], success: '已保存，立即生效', inlineErrors: true, onSuccess: close },
  );
  const origins = table?.hosts.map((host) => ({
    value: host.endsWith(':443') ? `https://${host.slice(0, -4)}` : `http://${host}`,
  }));

  return (
    <Dialog
      title={isNew ? '新增路由' : `编辑「${route.name}」`}
      width={720}
      keyboard={false}
      okText="保存"
      confirmLoading={save.isPending}
      onOk={form.submit}
    >
      <Form
        form={form}
        name="route"
        layout="vertical"
        initialValues={{ ...route, predicates: (route.predicates as Rule[]).map(toInputs) }}
        onFinish={(draft) => save.mutate(draft)}
      >
        <Flex wrap gap="0 16px">
          <Form.Item
            name="name"
            label="名称"
            rules={[{ required: true, whitespace: true, message: '请输入名称' }]}
            style={{ flex: '1 1 160px' }}
          >
            <Input autoFocus />
          </Form.Item>
          <Form.Item
            name="uri"
            label="目标地址"
            rules={[{ required: true, message: '请输入目标地址' }]}
            style={{ flex: '2 1 240px' }}
          >
            <AutoComplete options={origins} placeholder="从允许的主机中选择，可以再加路径" />
          </Form.Item>
          <Form.Item
            name="timeoutSeconds"
            label="超时（秒）"
            rules={[{ required: true, message: '请输入超时' }]}
          >
            <InputNumber min={1} max={120} precision={0} />
          </Form.Item>
        </Flex>
        <RuleList
          name="predicates"
          noun="条件"
          kinds={PREDICATES}
          hint="路径从 /gateway 之后算起。"
        />
        <RuleList
          name="filters"
          noun="过滤器"
          kinds={FILTERS}
          hint="按顺序执行。名称中含 key、token、auth 等的值会加密保存，不再显示。"
        />
        <Form.Item
          name="public"
          valuePropName="checked"
          extra="不勾选时，任何租户的已登录用户都可以调用，目标服务会收到租户和用户的编号。"
        >
          <Checkbox>公开：不登录也可以调用</Checkbox>
        </Form.Item>
        {save.error && <Alert type="error" showIcon title={save.error.message} />}
      </Form>
    </Dialog>
  );
}

interface RuleListProps {
  name: 'predicates' | 'filters';
  noun: string;
  kinds: Record<string, RuleKind>;
  hint: string;
}

function RuleList({ name, noun, kinds, hint }: RuleListProps) {
  const form = Form.useFormInstance<Draft>();
  const rules = Form.useWatch(name, form);
  const options = Object.entries(kinds).map(([value, { title }]) => ({ value, label: title }));
  return (
    <Form.Item label={noun} extra={hint}>
      <Form.List name={name}>
        {(lines, { add, remove }) => (
          <Flex vertical gap={8}>
            {lines.map(({ key, name: place }) => {
              const label = `${noun} ${place + 1}`;
              return (
                <Flex key={key} wrap gap={8}>
                  <Form.Item name={[place, 'name']} noStyle>
                    <Select
                      aria-label={`${label} 的类型`}
                      options={options}
                      style={{ width: 140 }}
                      onChange={() => form.setFieldValue([name, place, 'args'], [])}
                    />
                  </Form.Item>
                  {kinds[rules?.[place]?.name ?? '']?.examples.map((example, index) => (
                    <Form.Item key={example} name={[place, 'args', index]} noStyle>
                      <Input
                        aria-label={`${label} 的参数 ${index + 1}`}
                        placeholder={example}
                        autoComplete="off"
                        style={{ flex: '1 1 110px' }}
                      />
                    </Form.Item>
                  ))}
                  <IconButton
                    label={`去掉${label}`}
                    icon={<MinusCircleOutlined />}
                    onClick={() => remove(place)}
                  />
                </Flex>
              );
            })}
            <Button
              type="dashed"
              icon={<PlusOutlined aria-hidden />}
              onClick={() => add({ name: options[0]?.value, args: [] })}
            >
              添加{noun}
            </Button>
          </Flex>
        )}
      </Form.List>
    </Form.Item>
  );
}
