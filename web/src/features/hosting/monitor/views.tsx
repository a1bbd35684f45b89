import { Alert, Tag } from 'antd';
import { formatCount } from '../../../ui/format';
import { Loaded } from '../../../ui/Loaded';
import { Card, Cards, Fill, Reading } from '../Cards';
import { decimal, duration, millis, percent, useReport } from './figures';
import { Listing, numeric, Trend } from './parts';

const toneOf = (code: number) => (code >= 500 ? 'red' : code >= 400 ? 'orange' : 'green');

export function RequestsView() {
  return (
    <>
      <Cards least={400}>
        <Trend
          title="每秒请求"
          format={decimal}
          lines={[
            { name: '全部', figure: 'requestsPerSecond' },
            { name: '出错', figure: 'failuresPerSecond', tone: 'bad' },
          ]}
        />
        <Trend
          title="响应时间"
          format={millis}
          lines={[
            { name: '平均', figure: 'meanMillis' },
            { name: '最长', figure: 'longestMillis' },
          ]}
        />
      </Cards>
      <Loaded query={useReport('httptrace')}>
        {({ routes, traces }) => (
          <>
            <Listing
              title="各接口（自启动以来）"
              rows={routes}
              keyOf={({ route }) => route}
              columns={[
                { title: '接口', dataIndex: 'route' },
                numeric('次数', 'count'),
                numeric('被拒绝', 'refusals'),
                numeric('出错', 'failures'),
                numeric('平均', 'meanMillis', millis),
                numeric('最长', 'longestMillis', millis),
              ]}
            />
            <Listing
              title="最近的请求"
              rows={traces}
              keyOf={({ number }) => number}
              columns={[
                { title: '时间', dataIndex: 'at' },
                { title: '接口', render: (_, { method, route }) => `${method} ${route}` },
                { title: '租户编号', render: (_, { tenantId }) => tenantId ?? '—' },
                { title: '结果', render: (_, { code }) => <Tag color={toneOf(code)}>{code}</Tag> },
                numeric('用时', 'millis', millis),
              ]}
            />
          </>
        )}
      </Loaded>
    </>
  );
}

export function PoolsView() {
  const connections = [
    numeric('已打开', 'open'),
    numeric('使用中', 'busy'),
    numeric('上限', 'limit'),
  ];
  return (
    <>
      <Trend
        title="数据库连接"
        whole
        lines={[
          { name: '已打开', figure: 'connectionsOpen' },
          { name: '使用中', figure: 'connectionsBusy' },
        ]}
      />
      <Loaded query={useReport('pools')}>
        {({ clusters, pools }) => (
          <>
            <Listing
              title="各集群"
              rows={clusters}
              keyOf={({ name }) => name}
              columns={[
                { title: '集群', dataIndex: 'name' },
                numeric('租户', 'tenants'),
                ...connections,
                numeric('为他人腾出的连接', 'evictions'),
              ]}
            />
            <Listing
              title="有连接的租户"
              rows={pools}
              keyOf={({ tenantId }) => tenantId}
              columns={[
                { title: '租户', render: (_, { name, tenantId }) => `${name}（${tenantId}）` },
                { title: '集群', dataIndex: 'cluster' },
                ...connections,
              ]}
            />
          </>
        )}
      </Loaded>
    </>
  );
}

export function CachesView() {
  return (
    <>
      <Trend
        title="每 5 秒的查找"
        whole
        lines={[
          { name: '命中', figure: 'cacheHits' },
          { name: '未命中', figure: 'cacheMisses' },
        ]}
      />
      <Loaded query={useReport('caches')}>
        {(caches) => (
          <Listing
            title="各缓存（自启动以来）"
            rows={caches}
            keyOf={({ name }) => name}
            columns={[
              { title: '缓存', dataIndex: 'name' },
              numeric('条目', 'entries'),
              numeric('命中', 'hits'),
              numeric('未命中', 'misses'),
              {
                title: '命中率',
                align: 'end',
                render: (_, { hits, misses }) =>
                  hits + misses > 0 ? percent((100 * hits) / (hits + misses)) : '—',
              },
              {
                title: '已用容量',
                render: (_, { name, fullness }) => <Fill label={name} used={fullness} limit={1} />,
              },
            ]}
          />
        )}
      </Loaded>
    </>
  );
}

export function JobsView() {
  return (
    <Loaded query={useReport('jobs')}>
      {({ queues, tenantsWaiting, longestWaitSeconds, tenantsUnread }) => {
        const total = (figure: 'queued' | 'running' | 'failed') =>
          formatCount(queues.reduce((sum, queue) => sum + queue[figure], 0));
        const wait = tenantsWaiting > 0 && `最久已等 ${duration(longestWaitSeconds)}`;
        return (
          <>
            <Cards least={140}>
              <Card title="等待处理的租户">
                <Reading value={formatCount(tenantsWaiting)} note={wait} />
              </Card>
              <Card title="排队中">
                <Reading value={total('queued')} />
              </Card>
              <Card title="执行中">
                <Reading value={total('running')} />
              </Card>
              <Card title="24 小时内失败">
                <Reading value={total('failed')} />
              </Card>
            </Cards>
            {tenantsUnread > 0 && (
              <Alert
                type="info"
                showIcon
                title={`另有 ${tenantsUnread} 个活跃租户的任务未计入。`}
              />
            )}
            <Listing
              title="活跃租户的任务"
              rows={queues}
              keyOf={({ tenantId, kind }) => `${tenantId} ${kind}`}
              empty="最近一分钟活跃的租户都没有任务"
              columns={[
                { title: '租户', dataIndex: 'tenantName' },
                { title: '任务', dataIndex: 'title' },
                numeric('排队中', 'queued'),
                numeric('执行中', 'running'),
                numeric('24 小时内完成', 'done'),
                numeric('24 小时内失败', 'failed'),
              ]}
            />
          </>
        );
      }}
    </Loaded>
  );
}
