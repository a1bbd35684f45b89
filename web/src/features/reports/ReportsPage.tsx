import { PlusOutlined } from '@ant-design/icons';
import { Button } from 'antd';
import { useNavigate } from 'react-router';
import { useCan } from '../../api/auth';
import type { Row } from '../../api/rows';
import type { RowAction } from '../../resource/extensions';
import { REPORTS } from '../../resource/popup/api';
import { ResourceList } from '../../resource/ResourceList';
import { useShow } from '../../ui/overlays';
import { AddToMenuDialog } from './AddToMenuDialog';
import { HEADS, pathOf } from './api';
import { DesignerPanel } from './designer/DesignerPanel';
import { PickerTrialDialog } from './PickerTrialDialog';

export default function ReportsPage() {
  const show = useShow();
  const navigate = useNavigate();
  const canOpen = useCan(`${REPORTS}:view`);
  const canDesign = useCan(`${HEADS}:design`);
  const canAddMenus = useCan('sys/permission:add');

  const actionsOf = (report: Row): RowAction[] =>
    [
      canOpen && { title: '查看', onClick: () => navigate(pathOf(report.code)) },
      canDesign && { title: '设计', onClick: () => show(<DesignerPanel report={report} />) },
      canAddMenus && {
        title: '放入菜单',
        onClick: () => show(<AddToMenuDialog report={report} />),
      },
      canOpen && {
        title: '试用弹窗选择',
        onClick: () => show(<PickerTrialDialog code={String(report.code)} />),
      },
    ].filter((action) => action !== false);

  return (
    <ResourceList
      base={HEADS}
      renderers={{
        dataSourceId: (report) => String(report.dataSourceId_dictText ?? '本企业的数据'),
        statement: ({ statement }) => (
          <code style={{ whiteSpace: 'pre-wrap' }}>{String(statement)}</code>
        ),
      }}
      rowActions={actionsOf}
      actions={
        <>
          <Button onClick={() => show(<PickerTrialDialog />)}>内置报表</Button>
          {canDesign && (
            <Button
              type="primary"
              icon={<PlusOutlined aria-hidden />}
              onClick={() => show(<DesignerPanel />)}
            >
              新建报表
            </Button>
          )}
        </>
      }
    />
  );
}
