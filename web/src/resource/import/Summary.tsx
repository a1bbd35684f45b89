import { Alert } from 'antd';
import type { ImportReport } from '../../api/types';
import { Figures } from '../../ui/Figures';

/** What the rows come to, where each stands for several records. */
export function Summary({ report }: { report: ImportReport }) {
  if (report.summary.length === 0) return null;
  if (report.unchangedCount === report.totalCount) {
    return <Alert type="success" showIcon title="表中的内容都已在系统中，不需要再导入。" />;
  }
  return report.createCount > 0 && <Figures label="导入内容" figures={report.summary} />;
}
