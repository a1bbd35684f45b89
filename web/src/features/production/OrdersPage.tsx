import { Tag } from 'antd';
import type { Row } from '../../api/rows';
import { ResourceList } from '../../resource/ResourceList';
import { ORDERS } from './api';
import { formatPercent } from './FirstPass';
import { useLabels } from './labels/useLabels';

const renderers = {
  dueOn: ({ dueOn, overdue }: Row) =>
    overdue ? (
      <>
        {String(dueOn)} <Tag color="red">已逾期</Tag>
      </>
    ) : undefined,
  firstPassPercent: ({ firstPassPercent }: Row) =>
    typeof firstPassPercent === 'number' ? formatPercent(firstPassPercent) : undefined,
};

export default function OrdersPage() {
  const labels = useLabels();
  const print = ({ id }: Row) => labels?.open({ orderId: String(id) });
  return (
    <ResourceList
      base={ORDERS}
      renderers={renderers}
      rowActions={(order) =>
        labels && (order.status === 'released' || order.status === 'completed')
          ? [{ title: '打印标签', onClick: () => print(order) }]
          : []
      }
      onCommanded={(command, order) => command === 'release' && print(order)}
    />
  );
}
