import { useQuery } from '@tanstack/react-query';
import { Col, Row } from 'antd';
import { client } from '../../../api/client';
import type { DayVisits, VisitTotals } from '../../../api/types';
import { Chart } from '../../../ui/Chart';
import { Figures } from '../../../ui/Figures';
import { Loaded } from '../../../ui/Loaded';

/** Successful sign-ins: today's, all that the log has, and the last seven days'. */
export function Visits() {
  const visits = useQuery({
    queryKey: ['sys/log', 'visits'],
    queryFn: () =>
      Promise.all([
        client.get<VisitTotals>('sys/loginfo'),
        client.get<DayVisits[]>('sys/visitInfo'),
      ]),
  });
  return (
    <Loaded query={visits}>
      {([totals, days]) => (
        <Row gutter={[24, 12]} align="middle" style={{ marginBottom: 16 }}>
          <Col xs={24} lg={9}>
            <Figures
              label="登录次数"
              figures={[
                { label: '今日登录', count: totals.todayVisitCount },
                { label: '今日 IP', count: totals.todayIp },
                { label: '累计登录', count: totals.totalVisitCount },
              ]}
            />
          </Col>
          <Col xs={24} lg={15}>
            <Chart
              label="近七天的登录"
              kind="bar"
              whole
              height={150}
              categories={days.map(({ type }) => type)}
              series={[
                { name: '登录次数', values: days.map(({ visit }) => visit) },
                { name: 'IP 数', values: days.map(({ ip }) => ip) },
              ]}
            />
          </Col>
        </Row>
      )}
    </Loaded>
  );
}
