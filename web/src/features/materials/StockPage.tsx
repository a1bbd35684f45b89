import { useQuery, useQueryClient } from '@tanstack/react-query';
import { Segmented } from 'antd';
import { useState } from 'react';
import { useCan } from '../../api/auth';
import { resourceApi } from '../../api/resource';
import type { Row } from '../../api/rows';
import { AddDialog } from '../../resource/form/AddDialog';
import { ResourceList } from '../../resource/ResourceList';
import { useShow } from '../../ui/overlays';
import { MOVES, STOCK } from './api';
import { Balances } from './Balances';

const ON_HAND = '现存量';

export default function StockPage() {
  const show = useShow();
  const queryClient = useQueryClient();
  const [view, setView] = useState(ON_HAND);
  const moves = useQuery({
    ...resourceApi(MOVES).describe(),
    enabled: useCan(`${MOVES}:add`),
  }).data;
  const views = <Segmented options={[ON_HAND, '收发存']} value={view} onChange={setView} />;
  if (view !== ON_HAND) return <Balances aside={views} />;

  function actionsOf({ holderId, materialCode, lotNo }: Row) {
    if (!moves) return [];
    const preset = { fromId: holderId, lines: [{ materialCode, lotNo }] };
    const refresh = () => queryClient.invalidateQueries({ queryKey: [STOCK] });
    return [
      {
        title: '出库',
        onClick: () => show(<AddDialog resource={moves} preset={preset} onAdded={refresh} />),
      },
    ];
  }
  return <ResourceList base={STOCK} aside={views} rowActions={actionsOf} />;
}
