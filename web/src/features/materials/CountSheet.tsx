import { useQuery } from '@tanstack/react-query';
import { Button, Flex, InputNumber, Table, Typography } from 'antd';
import { type KeyboardEvent, useState } from 'react';
import { resourceApi } from '../../api/resource';
import type { FieldDescription } from '../../api/types';
import { LinkSelect } from '../../resource/fields/LinkSelect';
import { formatCount } from '../../ui/format';
import { Loaded } from '../../ui/Loaded';
import { SearchInput } from '../../ui/SearchInput';
import { COUNTS, STOCK } from './api';

/** As many lines as a document takes. */
const MOST_LOTS = 500;

interface Lot {
  lotNo: string;
  label: string;
  booked: number;
}

interface Counted {
  lotNo: string;
  counted: number;
}

interface Props {
  holderId: string;
  lotField: FieldDescription;
  value?: Counted[];
  onChange?: (lines: Counted[]) => void;
}

/** Enter goes down the column, as in a spreadsheet, and does not send half a count. */
function focusNext(event: KeyboardEvent<HTMLInputElement>) {
  event.preventDefault();
  event.currentTarget.closest('tr')?.nextElementSibling?.querySelector('input')?.select();
}

/** A holder's lots as the books have them, each with a box for what was found. */
export function CountSheet({ holderId, lotField, value = [], onChange = () => {} }: Props) {
  const [keyword, setKeyword] = useState('');
  const [unbooked, setUnbooked] = useState<Lot[]>([]);
  const stock = useQuery({
    ...resourceApi(STOCK).list({
      holderId,
      keyword,
      column: 'name',
      order: 'asc',
      pageSize: MOST_LOTS,
    }),
    gcTime: 0,
  });
  const booked = (stock.data?.records ?? []).map(
    (row): Lot => ({
      lotNo: String(row.lotNo),
      label: String(row.lotNo_dictText),
      booked: Number(row.quantity),
    }),
  );
  const lots = [
    ...booked,
    ...unbooked.filter(({ lotNo }) => !booked.some((lot) => lot.lotNo === lotNo)),
  ];
  const countOf = (lot: Lot) => value.find(({ lotNo }) => lotNo === lot.lotNo)?.counted;
  const setCount = ({ lotNo }: Lot, counted: number | null) =>
    onChange([
      ...value.filter((line) => line.lotNo !== lotNo),
      ...(counted === null ? [] : [{ lotNo, counted }]),
    ]);
  const uncounted = booked.filter((lot) => countOf(lot) === undefined);

  function differenceOf(lot: Lot) {
    const counted = countOf(lot);
    if (counted === undefined) return null;
    if (counted === lot.booked) return <Typography.Text type="secondary">相符</Typography.Text>;
    const sign = counted > lot.booked ? '+' : '';
    return (
      <Typography.Text type="danger">{sign + formatCount(counted - lot.booked)}</Typography.Text>
    );
  }

  return (
    <Flex vertical gap={8}>
      <Flex gap={8}>
        <SearchInput
          aria-label="搜索物料"
          placeholder="搜索物料"
          value={keyword}
          onSearch={setKeyword}
          onKeyDown={(event) => event.key === 'Enter' && event.preventDefault()}
        />
        <Button
          disabled={uncounted.length === 0}
          onClick={() =>
            onChange([
              ...value,
              ...uncounted.map(({ lotNo, booked }) => ({ lotNo, counted: booked })),
            ])
          }
        >
          其余与账面相符
        </Button>
      </Flex>
      <Loaded query={stock}>
        {({ total }) => (
          <Table<Lot>
            size="small"
            rowKey="lotNo"
            dataSource={lots}
            pagination={false}
            locale={{ emptyText: '账面上没有库存' }}
            footer={() =>
              `已盘 ${value.length} 个批次，没有填的不受影响。${total > MOST_LOTS ? `只列出了前 ${MOST_LOTS} 个，其余的请搜索。` : ''}`
            }
            columns={[
              {
                title: '批次',
                render: (_, { label, lotNo }) => (
                  <Flex vertical>
                    {label}
                    <Typography.Text type="secondary" style={{ fontSize: 12 }}>
                      {lotNo}
                    </Typography.Text>
                  </Flex>
                ),
              },
              {
                title: '账面',
                align: 'right',
                width: 48,
                render: (_, lot) => formatCount(lot.booked),
              },
              {
                title: '实盘',
                width: 80,
                render: (_, lot) => (
                  <InputNumber
                    aria-label={`${lot.label} 实盘数`}
                    inputMode="numeric"
                    controls={false}
                    min={0}
                    precision={0}
                    style={{ width: 64 }}
                    value={countOf(lot)}
                    onChange={(counted) => setCount(lot, counted)}
                    onPressEnter={focusNext}
                  />
                ),
              },
              { title: '差异', align: 'right', width: 48, render: (_, lot) => differenceOf(lot) },
            ]}
          />
        )}
      </Loaded>
      <LinkSelect
        base={COUNTS}
        field={lotField}
        aria-label="添加账面上没有的批次"
        placeholder="添加账面上没有的批次"
        value={null}
        onSelect={(lotNo, { label }) => {
          const lot = { lotNo, label: String(label).replace(lotNo, '').trim(), booked: 0 };
          setUnbooked([...unbooked.filter((other) => other.lotNo !== lotNo), lot]);
        }}
      />
    </Flex>
  );
}
