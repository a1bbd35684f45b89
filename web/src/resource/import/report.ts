import type { TableProps } from 'antd';
import type { ImportReport } from '../../api/types';
import type { Figure } from '../../ui/Figures';
import { formatCount } from '../../ui/format';

export function figuresOf(
  report: ImportReport,
  tense: '将' | '已',
  withUpdates: boolean,
): Figure[] {
  const unchanged = { label: '无变化', count: report.unchangedCount };
  const failed: Figure = { label: '有问题', count: report.errorCount, tone: 'bad' };
  const total = { label: '总行数', count: report.totalCount };
  // Its rows stand for several records each, which the summary counts.
  if (report.summary.length > 0) {
    return [
      total,
      { label: `${tense}导入`, count: report.createCount, tone: 'good' },
      unchanged,
      failed,
    ];
  }
  const updates: Figure[] = [
    { label: `${tense}更新`, count: report.updateCount, tone: 'good' },
    unchanged,
  ];
  return [
    total,
    { label: `${tense}新增`, count: report.createCount, tone: 'good' },
    ...(withUpdates ? updates : []),
    failed,
  ];
}

/** The settings of a table that lists the first `listed` of a report's `total` rows. */
export function reportTable(listed: number, total: number) {
  return {
    size: 'small',
    scroll: { x: 'max-content' },
    pagination: {
      pageSize: 5,
      hideOnSinglePage: true,
      showSizeChanger: false,
      showTotal: () =>
        listed < total && `共 ${formatCount(total)} 行，这里列出前 ${formatCount(listed)} 行`,
    },
  } satisfies TableProps;
}
