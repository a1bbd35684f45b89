import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Flex, Typography } from 'antd';
import { useSearchParams } from 'react-router';
import { withoutBlanks } from '../../resource/list/listState';
import { Figures } from '../../ui/Figures';
import { Problem } from '../../ui/Problem';
import { productionApi } from './api';

export const formatPercent = (percent: number) => `${percent.toFixed(2)}%`;

/** For the days that the list is filtered on, or else for this month. */
export function FirstPass() {
  const [search] = useSearchParams();
  const dayOf = (name: string) => search.get(name)?.slice(0, 'YYYY-MM-DD'.length);
  const span = withoutBlanks({
    day_begin: dayOf('testedAt_begin'),
    day_end: dayOf('testedAt_end'),
  });
  const { data, error } = useQuery({
    ...productionApi.firstPass(span),
    placeholderData: keepPreviousData,
  });
  if (!data) return <Problem>{error?.message}</Problem>;

  const { period, total, models } = data;
  const rate = (label: string, percent?: number | null) => ({
    label,
    count: percent ?? 0,
    format: percent == null ? () => '—' : formatPercent,
  });
  return (
    <Flex vertical gap={4} style={{ marginBottom: 16 }}>
      <Typography.Text type="secondary">
        {period.first} 至 {period.last} 首次受检的机器
      </Typography.Text>
      <Figures
        label="一次合格率"
        figures={[
          { label: '受检', count: total.tested },
          { label: '一次合格', count: total.passed },
          rate('一次合格率', total.percent),
          ...(models.length > 1
            ? models.map((model) => rate(`${model.modelCode}`, model.percent))
            : []),
        ]}
      />
    </Flex>
  );
}
