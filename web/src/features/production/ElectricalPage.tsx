import { ScanOutlined } from '@ant-design/icons';
import { Button, Typography } from 'antd';
import { useCan } from '../../api/auth';
import type { Row } from '../../api/rows';
import { ResourceList } from '../../resource/ResourceList';
import { useShow } from '../../ui/overlays';
import { TESTS } from './api';
import { FirstPass } from './FirstPass';
import { isWithin, READINGS, type Reading } from './readings';
import { TestStation } from './stations/TestStation';

const markedIfOutside = (reading: Reading) => (report: Row) => {
  const value = Number(report[reading.name]);
  return isWithin(reading, value, Number(report[`${reading.name}Limit`])) ? undefined : (
    <Typography.Text strong type="danger">
      {value} {reading.bound === '≤' ? '↑' : '↓'}
    </Typography.Text>
  );
};

const renderers = Object.fromEntries(
  READINGS.map((reading) => [reading.name, markedIfOutside(reading)]),
);

export default function ElectricalPage() {
  const show = useShow();
  return (
    <ResourceList
      base={TESTS}
      intro={<FirstPass />}
      renderers={renderers}
      actions={
        useCan(`${TESTS}:add`) && (
          <Button
            autoFocus
            icon={<ScanOutlined aria-hidden />}
            onClick={() => show(<TestStation />)}
          >
            电检工位
          </Button>
        )
      }
    />
  );
}
