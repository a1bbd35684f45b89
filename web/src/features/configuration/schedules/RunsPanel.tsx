import { HistoryOutlined } from '@ant-design/icons';
import { useQuery } from '@tanstack/react-query';
import { Pagination, Timeline, Typography } from 'antd';
import { useState } from 'react';
import type { Row } from '../../../api/rows';
import type { ScheduleRun } from '../../../api/types';
import { DictText } from '../../../resource/dictionary/DictText';
import { formatCount } from '../../../ui/format';
import { Loaded } from '../../../ui/Loaded';
import { Panel } from '../../../ui/Panel';
import { Placeholder } from '../../../ui/Placeholder';
import { runsQuery } from './api';

const COLORS = { queued: 'gray', running: 'blue', done: 'green', failed: 'red' };

function factsOf({ createTime, startedBy, milliseconds, attempts }: ScheduleRun): string {
  const facts = [
    createTime,
    startedBy ? `${startedBy} 手动执行` : '按计划执行',
    milliseconds !== null && `用时 ${formatCount(milliseconds)} 毫秒`,
    attempts > 1 && `尝试了 ${attempts} 次`,
  ];
  return facts.filter(Boolean).join(' · ');
}

export function RunsPanel({ schedule }: { schedule: Row }) {
  const [pageNo, setPageNo] = useState(1);
  const runs = useQuery(runsQuery(schedule.id, pageNo));
  return (
    <Panel title={`「${schedule.description}」的执行记录`}>
      <Loaded query={runs}>
        {({ records, total }) =>
          total === 0 ? (
            <Placeholder icon={<HistoryOutlined />} title="最近 30 天没有执行过" />
          ) : (
            <>
              <Timeline
                items={records.map((run) => ({
                  key: run.id,
                  color: COLORS[run.status],
                  content: (
                    <div style={{ overflowWrap: 'anywhere' }}>
                      <strong>
                        <DictText code="job_status" value={run.status} />
                      </strong>{' '}
                      {run.outcome}
                      <br />
                      <Typography.Text type="secondary">{factsOf(run)}</Typography.Text>
                    </div>
                  ),
                }))}
              />
              <Pagination
                simple
                hideOnSinglePage
                align="end"
                showSizeChanger={false}
                current={pageNo}
                total={total}
                onChange={setPageNo}
              />
            </>
          )
        }
      </Loaded>
    </Panel>
  );
}
