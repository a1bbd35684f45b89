import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Typography } from 'antd';
import { useSearchParams } from 'react-router';
import { withoutBlanks } from '../../../resource/list/listState';
import { Figures } from '../../../ui/Figures';
import { formatMoney } from '../../../ui/money';
import { Problem } from '../../../ui/Problem';
import { salesApi } from '../api';

/** For the days and dealers that the list is filtered on, or else for this month. */
export function NetSales() {
  const filter = Object.fromEntries(useSearchParams()[0]);
  const dealerId = filter.dealerId_MultiString ?? filter.dealerId;
  const span = withoutBlanks({
    day_begin: filter.soldOn_begin ?? filter.reversedOn_begin,
    day_end: filter.soldOn_end ?? filter.reversedOn_end,
    dealerId,
  });
  const { data, error } = useQuery({ ...salesApi.net(span), placeholderData: keepPreviousData });
  if (!data) return <Problem>{error?.message}</Problem>;

  const rows = (datedBy: string, which: Record<string, string>) => {
    const days = { [`${datedBy}_begin`]: data.begin, [`${datedBy}_end`]: data.end };
    return `?${new URLSearchParams(withoutBlanks({ ...which, ...days, dealerId }))}`;
  };
  const counted = { isCounted: 'true' };
  return (
    <div style={{ marginBottom: 16 }}>
      <Typography.Paragraph type="secondary" style={{ marginBottom: 4 }}>
        {data.begin} 至 {data.end}
      </Typography.Paragraph>
      <Figures
        label="净销量"
        figures={[
          { label: '有效销售', count: data.sold, to: rows('soldOn', counted) },
          { label: '冲销', count: data.reversed, to: rows('reversedOn', counted) },
          { label: '净销量', count: data.net },
          { label: '净销售额', count: data.netFen, format: formatMoney },
          { label: '待清洗', count: data.flagged, to: rows('soldOn', { status: 'flagged' }) },
        ]}
      />
    </div>
  );
}
