import { useCan } from '../../../api/auth';
import type { Row } from '../../../api/rows';
import { ResourceList } from '../../../resource/ResourceList';
import { useShow } from '../../../ui/overlays';
import { FeaturesPanel, PACKAGES } from './FeaturesPanel';

const unlessUnbounded = (field: string) => (row: Row) => (row[field] === null ? '不限' : undefined);

export default function PackagesPage() {
  const show = useShow();
  const canGrant = useCan(`${PACKAGES}:grant`);
  const openFeatures = (row: Row) => show(<FeaturesPanel row={row} />);
  return (
    <ResourceList
      base={PACKAGES}
      renderers={{
        maxUsers: unlessUnbounded('maxUsers'),
        maxMachines: unlessUnbounded('maxMachines'),
        maxStorageMb: unlessUnbounded('maxStorageMb'),
      }}
      rowActions={(row) =>
        canGrant ? [{ title: '设置功能', onClick: () => openFeatures(row) }] : []
      }
      onAdded={canGrant ? openFeatures : undefined}
    />
  );
}
