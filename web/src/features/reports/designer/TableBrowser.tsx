import { SearchOutlined } from '@ant-design/icons';
import type { UseQueryResult } from '@tanstack/react-query';
import { Button, Input } from 'antd';
import { useState } from 'react';
import { Loaded } from '../../../ui/Loaded';
import type { OfferedTable } from '../api';
import { selectAllOf } from './columns';
import styles from './Designer.module.css';

interface Props {
  tables: UseQueryResult<OfferedTable[]>;
  onInsert: (sql: string) => void;
}

/** The tables and columns that the report may read. Choosing one writes it into the statement. */
export function TableBrowser({ tables, onInsert }: Props) {
  const [search, setSearch] = useState('');
  const wanted = search.trim().toLowerCase();
  const matches = ({ name, title }: Pick<OfferedTable, 'name' | 'title'>) =>
    `${name} ${title ?? ''}`.toLowerCase().includes(wanted);

  return (
    <section className={styles.tables} aria-label="可用的表">
      <Input
        allowClear
        size="small"
        variant="borderless"
        aria-label="查找表或字段"
        placeholder="查找可用的表或字段"
        prefix={<SearchOutlined aria-hidden />}
        value={search}
        onChange={(event) => setSearch(event.target.value)}
        onPressEnter={(event) => event.preventDefault()}
      />
      <Loaded query={tables}>
        {(all) => (
          <ul>
            {all
              .filter((table) => matches(table) || table.columns.some(matches))
              .map((table) => (
                <li key={table.name}>
                  <details open={Boolean(wanted) && !matches(table)}>
                    <summary>
                      {table.name} <small>{table.title}</small>
                    </summary>
                    <Button type="link" size="small" onClick={() => onInsert(selectAllOf(table))}>
                      查询全部字段
                    </Button>
                    {table.columns
                      .filter((column) => matches(table) || matches(column))
                      .map(({ name, title }) => (
                        <Button key={name} type="text" size="small" onClick={() => onInsert(name)}>
                          {name} <small>{title}</small>
                        </Button>
                      ))}
                  </details>
                </li>
              ))}
          </ul>
        )}
      </Loaded>
    </section>
  );
}
