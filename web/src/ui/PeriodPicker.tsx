import { DatePicker } from 'antd';
import dayjs from 'dayjs';
import { DATE_FORMAT } from './format';

interface Props {
  first: string;
  last: string;
  /** Gets the days as the API's summaries take them. */
  onChange: (span: { day_begin: string; day_end: string }) => void;
}

export function PeriodPicker({ first, last, onChange }: Props) {
  return (
    <DatePicker.RangePicker
      aria-label="期间"
      allowClear={false}
      value={[dayjs(first), dayjs(last)]}
      onChange={(days) => {
        const [day_begin = '', day_end = ''] = days?.map((day) => day?.format(DATE_FORMAT)) ?? [];
        onChange({ day_begin, day_end });
      }}
    />
  );
}
