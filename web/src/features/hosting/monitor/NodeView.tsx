import { formatBytes, formatCount } from '../../../ui/format';
import { Loaded } from '../../../ui/Loaded';
import { Card, Cards, Fill, Reading } from '../Cards';
import { decimal, duration, percent, useReport } from './figures';
import { Listing, numeric, Trend } from './parts';

export function NodeView() {
  return (
    <Loaded query={useReport('metrics')}>
      {({ node, disks }) => (
        <>
          <Cards least={140}>
            <Card title="已运行">
              <Reading value={duration(node.uptimeSeconds)} note={`${node.startedAt} 启动`} />
            </Card>
            <Card title="主机">
              <Reading value={`${node.cores} 核 ${formatBytes(node.memoryBytes)}`} note={node.os} />
            </Card>
            <Card title="平均负载">
              <Reading value={node.loadAverage.map(decimal).join(' / ')} note="1、5、15 分钟" />
            </Card>
            <Card title="打开的文件">
              <Reading
                value={node.openFiles === null ? '—' : formatCount(node.openFiles)}
                note={node.openFilesLimit && `上限 ${formatCount(node.openFilesLimit)}`}
              />
            </Card>
          </Cards>
          <Cards least={400}>
            <Trend
              title="CPU 使用率"
              format={percent}
              most={100}
              lines={[
                { name: '本进程', figure: 'processCpu' },
                { name: '主机', figure: 'hostCpu' },
              ]}
            />
            <Trend
              title="进程内存"
              unit={2 ** 20}
              format={(megabytes) => `${decimal(megabytes)} MB`}
              lines={[{ name: '常驻内存', figure: 'processMemoryBytes' }]}
            />
            <Trend
              title="主机内存"
              unit={2 ** 30}
              format={(gigabytes) => `${decimal(gigabytes)} GB`}
              lines={[{ name: '已用', figure: 'hostMemoryBytes' }]}
            />
            <Trend title="异步任务" whole lines={[{ name: '任务数', figure: 'tasks' }]} />
          </Cards>
          <Listing
            title="磁盘"
            rows={disks}
            keyOf={({ mount }) => mount}
            empty="操作系统没有报告磁盘"
            columns={[
              { title: '挂载点', dataIndex: 'mount' },
              numeric('容量', 'totalBytes', formatBytes),
              numeric('可用', 'freeBytes', formatBytes),
              {
                title: '已用',
                render: (_, { mount, totalBytes, freeBytes }) => (
                  <Fill label={`${mount} 已用`} used={totalBytes - freeBytes} limit={totalBytes} />
                ),
              },
            ]}
          />
        </>
      )}
    </Loaded>
  );
}
