import { DatePicker } from 'antd';
import dayjs from 'dayjs';
import type { ControlProps } from '../../resource/extensions';
import { ResourceList } from '../../resource/ResourceList';

function MonthInput({ id, value, onChange }: ControlProps) {
  return (
    <DatePicker
      id={id}
      picker="month"
      allowClear={false}
      value={typeof value === 'string' ? dayjs(value) : null}
      onChange={(month) => onChange?.(month?.format('YYYY-MM'))}
    />
  );
}

export default function AssessmentsPage() {
  return <ResourceList base="terminal/assessment" form={{ controls: { month: MonthInput } }} />;
}
