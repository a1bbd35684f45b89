import { useQuery } from '@tanstack/react-query';
import { Card, Typography } from 'antd';
import { Link } from 'react-router';
import { resourceApi } from '../../../api/resource';
import type { Filter, Row } from '../../../api/rows';
import type { ResourceDescription } from '../../../api/types';
import { Problem } from '../../../ui/Problem';
import { Cell } from './Cell';
import styles from './Info.module.css';

interface Latest {
  label: string;
  base: string;
  /** Its first row is the one shown. */
  query: Filter;
  headline: (row: Row) => string;
  /** The fields shown under the headline. */
  notes: string[];
}

const LATEST: Latest[] = [
  {
    label: '最近考核',
    base: 'terminal/assessment',
    query: { status: 'published', column: 'month', order: 'desc' },
    headline: ({ score }) => `${score} 分`,
    notes: ['month', 'grade'],
  },
  {
    label: '最近巡检',
    base: 'terminal/patrol',
    query: { status: 'done', column: 'createTime', order: 'desc' },
    headline: ({ score }) => `${score} 分`,
    notes: ['doneOn', 'flag'],
  },
  {
    label: '待办巡检',
    base: 'terminal/patrol',
    query: { status: 'due' },
    headline: ({ dueOn }) => String(dueOn),
    notes: ['engineerId', 'flag'],
  },
  {
    label: '最近巡店',
    base: 'terminal/tour',
    query: { status: 'visited', column: 'visitedAt', order: 'desc' },
    headline: ({ visitedAt }) => String(visitedAt).slice(0, 10),
    notes: ['visitorId', 'presence'],
  },
];

function Tile({ shop, path, latest }: { shop: Row; path: string; latest: Latest }) {
  const api = resourceApi(latest.base);
  const { data: resource } = useQuery(api.describe());
  const { data, error } = useQuery(api.list({ ...latest.query, terminalId: shop.id, pageSize: 1 }));
  const row = data?.records[0];
  return (
    <li>
      <Typography.Text type="secondary">{latest.label}</Typography.Text>
      {error && <Problem>{error.message}</Problem>}
      {data && !row && <Typography.Text type="secondary">暂无</Typography.Text>}
      {row && (
        <Link className={styles.headline} to={`${path}?open=${row.id}`}>
          {latest.headline(row)}
        </Link>
      )}
      {row && resource && (
        <div className={styles.notes}>
          {latest.notes.map((name) => (
            <span key={name}>
              <Cell resource={resource} row={row} name={name} />
            </span>
          ))}
        </div>
      )}
    </li>
  );
}

/** A shop's latest scores and visits, from the lists that this user may read. */
export function Standing({ resource, shop }: { resource: ResourceDescription; shop: Row }) {
  const tiles = LATEST.flatMap((latest) => {
    const list = resource.related.find(({ base }) => base === latest.base);
    return list ? [<Tile key={latest.label} shop={shop} path={list.path} latest={latest} />] : [];
  });
  if (tiles.length === 0) return null;
  return (
    <Card size="small">
      <ul className={styles.standing} aria-label="巡访与考核">
        {tiles}
      </ul>
    </Card>
  );
}
