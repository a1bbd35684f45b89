import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Button } from 'antd';
import { useState } from 'react';
import { useList } from '../../resource/list/useList';
import { ResourceList } from '../../resource/ResourceList';
import { formatCount } from '../../ui/format';
import { type Breakdown, MARKET, salesApi } from './api';
import styles from './Market.module.css';

const MOST_AT_FIRST = 6;

export default function MarketPage() {
  const list = useList(MARKET);
  const { data } = useQuery({
    ...salesApi.installed(list.filter),
    placeholderData: keepPreviousData,
  });
  const isChosen = ({ field, value }: Figure) => list.filter[field] === value;
  const choose = (figure: Figure) =>
    list.setFilter({
      [`${figure.field}_MultiString`]: undefined,
      [figure.field]: isChosen(figure) ? undefined : figure.value,
    });

  return (
    <ResourceList
      base={MARKET}
      aside={data && <span className={styles.total}>使用中 {formatCount(data.total)} 台</span>}
      intro={
        data?.total ? (
          <div className={styles.breakdowns}>
            {data.breakdowns.map((breakdown) => (
              <Bars
                key={breakdown.title}
                {...breakdown}
                total={data.total}
                isChosen={isChosen}
                onChoose={choose}
              />
            ))}
          </div>
        ) : null
      }
    />
  );
}

type Figure = Breakdown['figures'][number];

interface BarsProps extends Breakdown {
  total: number;
  isChosen: (figure: Figure) => boolean;
  onChoose: (figure: Figure) => void;
}

/** Choosing a figure narrows the list, and the other figures, to its machines. */
function Bars({ title, figures, total, isChosen, onChoose }: BarsProps) {
  const [showsAll, setShowsAll] = useState(false);
  return (
    <section aria-label={`按${title}`}>
      <h2>{title}</h2>
      {(showsAll ? figures : figures.slice(0, MOST_AT_FIRST)).map((figure) => (
        <button
          key={`${figure.field} ${figure.value}`}
          type="button"
          className={styles.figure}
          title={figure.text}
          aria-pressed={isChosen(figure)}
          style={{ backgroundSize: `${(100 * figure.count) / total}% 100%` }}
          onClick={() => onChoose(figure)}
        >
          <span>{figure.text}</span> <strong>{formatCount(figure.count)}</strong>
        </button>
      ))}
      {figures.length > MOST_AT_FIRST && (
        <Button type="link" size="small" onClick={() => setShowsAll(!showsAll)}>
          {showsAll ? '收起' : `全部 ${figures.length} 项`}
        </Button>
      )}
    </section>
  );
}
