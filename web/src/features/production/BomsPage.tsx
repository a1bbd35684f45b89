import { useQuery } from '@tanstack/react-query';
import { resourceApi } from '../../api/resource';
import type { Row } from '../../api/rows';
import { AddDialog } from '../../resource/form/AddDialog';
import { ResourceList } from '../../resource/ResourceList';
import { useShow } from '../../ui/overlays';
import { BOMS } from './api';

export default function BomsPage() {
  const show = useShow();
  const boms = useQuery(resourceApi(BOMS).describe()).data;
  // A version never changes, so revising one starts the next from its lines.
  const revision = ({ modelCode, lines }: Row) =>
    boms?.verbs.includes('add')
      ? [
          {
            title: '修订',
            onClick: () => show(<AddDialog resource={boms} preset={{ modelCode, lines }} />),
          },
        ]
      : [];
  return <ResourceList base={BOMS} rowActions={revision} />;
}
