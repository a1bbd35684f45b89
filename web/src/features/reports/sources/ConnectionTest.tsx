import { ApiOutlined } from '@ant-design/icons';
import { useQuery } from '@tanstack/react-query';
import { Alert, Button, Flex, Form, Spin } from 'antd';
import type { Row, Values } from '../../../api/rows';
import { useCommand } from '../../../api/useCommand';
import { Dialog } from '../../../ui/Dialog';
import { useOverlay } from '../../../ui/overlays';
import { type ConnectionTest, testConnection } from '../api';

const loginOf = ({ dbUrl, dbName, dbUsername, dbPassword }: Values = {}) => ({
  dbUrl,
  dbName,
  dbUsername,
  dbPassword,
});

function Outcome({ data, error }: { data?: ConnectionTest; error: Error | null }) {
  if (error) return <Alert type="error" showIcon title="连接失败" description={error.message} />;
  if (!data) return null;
  const facts = `PostgreSQL ${data.serverVersion}，可读取 ${data.readableTables} 张表或视图。`;
  const advice = '这个账号还能修改数据。报表不会写入，但建议换用只读账号。';
  return (
    <Alert
      type={data.canWrite ? 'warning' : 'success'}
      showIcon
      title="连接成功"
      description={data.canWrite ? facts + advice : facts}
    />
  );
}

/** Tests what the form around it holds. A saved source's password serves while none is typed. */
export function TestButton({ id }: { id?: Row['id'] }) {
  const form = Form.useFormInstance<Values>();
  const login = loginOf(Form.useWatch([], form));
  const test = useCommand((tried: Values) => testConnection({ ...tried, id }), {
    inlineErrors: true,
  });
  const isCurrent = JSON.stringify(test.variables) === JSON.stringify(login);
  return (
    <Flex vertical gap={12}>
      <Button
        icon={<ApiOutlined aria-hidden />}
        style={{ alignSelf: 'flex-start' }}
        loading={test.isPending}
        onClick={() =>
          form.validateFields(['dbUrl', 'dbUsername']).then(
            () => test.mutate(login),
            // The fields say what they lack.
            () => {},
          )
        }
      >
        测试连接
      </Button>
      {isCurrent && <Outcome data={test.data} error={test.error} />}
    </Flex>
  );
}

export function TestDialog({ source }: { source: Row }) {
  const { close } = useOverlay();
  const test = useQuery({
    queryKey: ['connectionTest', source.id, source.version],
    queryFn: () => testConnection({ ...loginOf(source), id: source.id }),
    refetchOnWindowFocus: false,
    gcTime: 0,
  });
  return (
    <Dialog
      title={`测试「${source.name}」`}
      width={480}
      footer={
        <>
          <Button disabled={test.isFetching} onClick={() => test.refetch()}>
            再试一次
          </Button>
          <Button type="primary" onClick={close}>
            完成
          </Button>
        </>
      }
    >
      {test.isFetching ? (
        <Flex role="status" align="center" gap={12} style={{ height: 88 }}>
          <Spin /> 正在连接…
        </Flex>
      ) : (
        <Outcome data={test.data} error={test.error} />
      )}
    </Dialog>
  );
}
