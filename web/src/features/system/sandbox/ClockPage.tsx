import { queryOptions, useQuery } from '@tanstack/react-query';
import { Button, DatePicker, Flex, Tag, Typography } from 'antd';
import dayjs, { type Dayjs } from 'dayjs';
import { useState } from 'react';
import { ME } from '../../../api/auth';
import { client } from '../../../api/client';
import type { ClockOut } from '../../../api/types';
import { useCommand } from '../../../api/useCommand';
import { TIME_FORMAT } from '../../../ui/format';
import { Loaded } from '../../../ui/Loaded';
import { Page } from '../../../ui/Page';

const CLOCK = 'sandbox/clock';

const clockQuery = queryOptions({
  queryKey: [CLOCK],
  queryFn: () => client.get<ClockOut>(CLOCK),
  refetchInterval: ({ state }) => (state.data?.frozen ? false : 1000),
});

const STEPS = [
  { label: '1 小时', unit: 'hour' },
  { label: '1 天', unit: 'day' },
  { label: '1 周', unit: 'week' },
  { label: '1 个月', unit: 'month' },
] as const;

export default function ClockPage() {
  const clock = useQuery(clockQuery);
  const [wanted, setWanted] = useState<Dayjs | null>(null);
  const set = useCommand(
    (time: Dayjs | null) =>
      client.post<ClockOut>(CLOCK, { now: time?.format(TIME_FORMAT) ?? null }),
    {
      refreshes: [CLOCK, ME],
      success: '业务时间已更新',
      onSuccess: () => setWanted(null),
    },
  );
  const busy = set.isPending;

  return (
    <Page title="沙箱时钟">
      <Loaded query={clock}>
        {({ now, frozen }) => (
          <Flex vertical gap={20} align="flex-start">
            <Typography.Text type="secondary">
              保修、时限和结算都按业务时间计算。设定后时间停在那一刻，到期的任务随即执行。第一次可以设为任意时间，之后只能往后调。
            </Typography.Text>
            <Flex wrap align="center" gap={12}>
              <time
                role="timer"
                aria-label="业务时间"
                style={{ fontSize: 'clamp(24px, 6vw, 40px)', fontWeight: 600 }}
              >
                {now}
              </time>
              <Tag color={frozen ? 'orange' : 'green'}>{frozen ? '已停住' : '跟随真实时间'}</Tag>
            </Flex>
            <Flex wrap gap={8}>
              <DatePicker
                aria-label="新的业务时间"
                showTime
                needConfirm={false}
                showNow={false}
                placeholder="选择新的业务时间"
                value={wanted}
                onChange={setWanted}
              />
              <Button type="primary" disabled={!wanted || busy} onClick={() => set.mutate(wanted)}>
                设定
              </Button>
              <Button disabled={!frozen || busy} onClick={() => set.mutate(null)}>
                恢复真实时间
              </Button>
            </Flex>
            <Flex wrap gap={8}>
              {STEPS.map(({ label, unit }) => (
                <Button
                  key={unit}
                  disabled={busy}
                  onClick={() => set.mutate(dayjs(now).add(1, unit))}
                >
                  快进 {label}
                </Button>
              ))}
            </Flex>
          </Flex>
        )}
      </Loaded>
    </Page>
  );
}
