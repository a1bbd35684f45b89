import { Checkbox, Flex, Tabs, Typography } from 'antd';
import { useState } from 'react';
import { Page } from '../../../ui/Page';
import { LiveContext, useReport } from './figures';
import { NodeView } from './NodeView';
import { CachesView, JobsView, PoolsView, RequestsView } from './views';

const VIEWS = Object.entries({
  进程与主机: NodeView,
  请求: RequestsView,
  连接池: PoolsView,
  缓存: CachesView,
  任务: JobsView,
}).map(([label, View]) => ({
  key: label,
  label,
  children: (
    <Flex vertical gap={12}>
      <View />
    </Flex>
  ),
}));

export default function MonitorPage() {
  const [live, setLive] = useState(true);
  return (
    <LiveContext value={live}>
      <Page
        title="服务器监控"
        aside={<WhichNode />}
        actions={
          <Checkbox checked={live} onChange={({ target }) => setLive(target.checked)}>
            每 5 秒刷新
          </Checkbox>
        }
      >
        <Tabs items={VIEWS} destroyOnHidden tabBarGutter={20} />
      </Page>
    </LiveContext>
  );
}

/** Behind a load balancer, each answer may come from another node. */
function WhichNode() {
  const { data, isError } = useReport('metrics');
  if (!data) return null;
  const { hostName, pid, version } = data.node;
  return isError ? (
    <Typography.Text type="danger">连不上服务器，下面是之前的数据</Typography.Text>
  ) : (
    <Typography.Text type="secondary">
      节点 {hostName} · 进程 {pid} · 版本 {version}
    </Typography.Text>
  );
}
