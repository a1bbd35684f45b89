import { Steps } from 'antd';
import type { Row } from '../../api/rows';
import type { ResourceDescription } from '../../api/types';

/** How far a document has come. One that has left the usual way has only its state to show. */
export function Progress({
  resource: { steps, fields },
  row,
}: {
  resource: ResourceDescription;
  row: Row;
}) {
  const current = steps.indexOf(String(row.status));
  if (current < 0) return null;
  const states = fields.find(({ name }) => name === 'status')?.options;
  return (
    <Steps
      size="small"
      titlePlacement="vertical"
      responsive={false}
      current={current}
      status={current === steps.length - 1 ? 'finish' : 'process'}
      items={steps.map((step) => ({ title: states?.find(({ value }) => value === step)?.text }))}
      style={{ margin: '8px 0 20px' }}
    />
  );
}
