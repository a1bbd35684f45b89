import type { Row } from '../../../api/rows';
import { ResourceList } from '../../../resource/ResourceList';
import { LOG } from '../api';
import { NetSales } from './NetSales';
import { SellDialog } from './SellDialog';

/** A sale with no dealer is not missing one. */
const seller = (sale: Row) => (sale.dealerId ? undefined : '总部直销');

export default function SalesLogPage() {
  return (
    <ResourceList
      base={LOG}
      intro={<NetSales />}
      renderers={{ dealerId: seller }}
      editor={(resource) => <SellDialog resource={resource} />}
    />
  );
}
