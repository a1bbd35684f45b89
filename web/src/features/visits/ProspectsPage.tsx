import { Typography } from 'antd';
import type { Row } from '../../api/rows';
import { dialable } from '../../resource/fields/dialable';
import { ResourceList } from '../../resource/ResourceList';

const markedIfLate = ({ overdue, nextStepOn }: Row) =>
  overdue ? <Typography.Text type="danger">{`${nextStepOn} 已逾期`}</Typography.Text> : undefined;

export default function ProspectsPage() {
  return (
    <ResourceList
      base="terminal/market"
      renderers={{ phone: dialable, nextStepOn: markedIfLate }}
    />
  );
}
