import { DownloadOutlined } from '@ant-design/icons';
import { Alert, Button, Flex } from 'antd';
import { apiUrl } from '../../api/http';
import type { ImportReport } from '../../api/types';
import { Figures } from '../../ui/Figures';
import { formatCount } from '../../ui/format';
import { ErrorTable } from './ErrorTable';
import { Notes } from './Notes';
import { figuresOf } from './report';
import { Summary } from './Summary';

export function ImportOutcome({ report }: { report: ImportReport }) {
  const { errorCount, updateCount, unchangedCount, failedRowsUrl } = report;
  return (
    <Flex vertical gap={12}>
      {errorCount === 0 ? (
        <Alert type="success" showIcon title="全部导入成功" />
      ) : (
        <Alert
          type="warning"
          showIcon
          title={`导入完成，有 ${formatCount(errorCount)} 行未导入。下载这些行，改正后再次上传即可。`}
          action={
            failedRowsUrl && (
              <Button
                size="small"
                icon={<DownloadOutlined aria-hidden />}
                href={apiUrl(failedRowsUrl)}
                download
              >
                下载失败的行
              </Button>
            )
          }
        />
      )}
      <Figures
        label="导入统计"
        figures={figuresOf(report, '已', updateCount + unchangedCount > 0)}
      />
      <Summary report={report} />
      <Notes notes={report.notes} />
      {errorCount > 0 && <ErrorTable report={report} />}
    </Flex>
  );
}
