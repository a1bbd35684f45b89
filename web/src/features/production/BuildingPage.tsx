import { PrinterOutlined, ScanOutlined } from '@ant-design/icons';
import { Button } from 'antd';
import { useCan } from '../../api/auth';
import { ResourceList } from '../../resource/ResourceList';
import { useShow } from '../../ui/overlays';
import { BUILDS } from './api';
import { ReprintDialog } from './labels/ReprintDialog';
import { useLabels } from './labels/useLabels';
import { BuildStation } from './stations/BuildStation';

export default function BuildingPage() {
  const show = useShow();
  const labels = useLabels();
  const builds = useCan(`${BUILDS}:build`);
  return (
    <ResourceList
      base={BUILDS}
      actions={
        <>
          {labels && (
            <Button icon={<PrinterOutlined aria-hidden />} onClick={() => show(<ReprintDialog />)}>
              补打标签
            </Button>
          )}
          {builds && (
            <Button
              autoFocus
              type="primary"
              icon={<ScanOutlined aria-hidden />}
              onClick={() => show(<BuildStation />)}
            >
              装配工位
            </Button>
          )}
        </>
      }
      rowActions={({ sn, status }) =>
        labels && status !== 'voided'
          ? [{ title: '标签', onClick: () => labels.open({ sns: String(sn) }) }]
          : []
      }
    />
  );
}
