import { Table, type TableColumnType } from 'antd';
import { Chart } from '../../../ui/Chart';
import type { ChartData } from '../../../ui/chartOption';
import { formatCount } from '../../../ui/format';
import { Loaded } from '../../../ui/Loaded';
import { Card } from '../Cards';
import type { MonitorSample } from '../types';
import { useReport } from './figures';

interface TrendProps extends Pick<ChartData, 'format' | 'whole' | 'most'> {
  title: string;
  /** Figures are charted in multiples of it, so that the axis has round steps. */
  unit?: number;
  lines: { name: string; figure: Exclude<keyof MonitorSample, 'at'>; tone?: 'bad' }[];
}

/** Some of the node's figures over the last half hour. */
export function Trend({ title, lines, unit = 1, ...scale }: TrendProps) {
  return (
    <Card title={title}>
      <Loaded query={useReport('metrics')}>
        {({ samples }) => (
          <Chart
            label={title}
            height={200}
            categories={samples.map(({ at }) => at.slice(-8))}
            series={lines.map(({ figure, ...line }) => ({
              ...line,
              values: samples.map((sample) => sample[figure] / unit),
            }))}
            {...scale}
          />
        )}
      </Loaded>
    </Card>
  );
}

interface ListingProps<T> {
  title: string;
  rows: T[];
  keyOf: (row: T) => string | number;
  columns: TableColumnType<T>[];
  empty?: string;
}

export function Listing<T>({ title, rows, keyOf, columns, empty = '暂无' }: ListingProps<T>) {
  return (
    <Card title={title}>
      <Table<T>
        size="small"
        rowKey={keyOf}
        dataSource={rows}
        columns={columns}
        pagination={{ hideOnSinglePage: true, showSizeChanger: false, showLessItems: true }}
        showSorterTooltip={false}
        scroll={{ x: 'max-content' }}
        locale={{ emptyText: empty }}
      />
    </Card>
  );
}

/** A sortable column of numbers. */
export function numeric<Name extends string>(title: string, name: Name, format = formatCount) {
  type Holder = Record<Name, number>;
  return {
    title,
    key: name,
    align: 'end' as const,
    sorter: (one: Holder, other: Holder) => one[name] - other[name],
    render: (_: unknown, row: Holder) => format(row[name]),
  };
}
