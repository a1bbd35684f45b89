import { DeleteOutlined } from '@ant-design/icons';
import { useQuery } from '@tanstack/react-query';
import { Button, Input, Popconfirm, Space } from 'antd';
import { useState } from 'react';
import { client } from '../../api/client';
import type { components } from '../../api/schema';
import { useCommand } from '../../api/useCommand';
import { IconButton } from '../../ui/IconButton';
import styles from './AdvancedQuery.module.css';
import { type AdvancedQuery, fromFilter, toFilter } from './rules';

type SavedQuery = components['schemas']['SavedQuery'];

const BASE = 'sys/savedQuery';

interface Props {
  /** The list's API base. */
  code: string;
  current: AdvancedQuery;
  onLoad: (query: AdvancedQuery) => void;
}

/** The user's own named queries. The server keeps them, so they are there on any device. */
export function SavedQueries({ code, current, onLoad }: Props) {
  const [name, setName] = useState('');
  const saved = useQuery({
    queryKey: [BASE, code],
    queryFn: () => client.get<SavedQuery[]>(`${BASE}/list`, { code }),
  });
  const filter = toFilter(current);
  const save = useCommand(() => client.post(`${BASE}/save`, { code, name, ...filter }), {
    refreshes: [BASE],
    success: '查询已保存',
  });
  const remove = useCommand((old: string) => client.delete(`${BASE}/delete`, { code, name: old }), {
    refreshes: [BASE],
  });
  const canSave = Boolean(name.trim() && filter.superQueryParams);
  const replaces = saved.data?.some((query) => query.name === name.trim());

  return (
    <section className={styles.saved} aria-label="保存的查询">
      <h3>保存的查询</h3>
      <Space.Compact block>
        <Input
          aria-label="查询名称"
          placeholder="为当前条件起名"
          value={name}
          onChange={(event) => setName(event.target.value)}
          onPressEnter={() => canSave && save.mutate()}
        />
        <Button disabled={!canSave} loading={save.isPending} onClick={() => save.mutate()}>
          {replaces ? '覆盖' : '保存'}
        </Button>
      </Space.Compact>
      <ul>
        {saved.data?.map((query) => (
          <li key={query.name}>
            <Button
              type="text"
              className={styles.name}
              title={query.name}
              onClick={() => {
                setName(query.name);
                onLoad(fromFilter(query));
              }}
            >
              {query.name}
            </Button>
            <Popconfirm title="删除这条查询？" onConfirm={() => remove.mutate(query.name)}>
              <IconButton label={`删除${query.name}`} icon={<DeleteOutlined />} />
            </Popconfirm>
          </li>
        ))}
      </ul>
      <p>{saved.error?.message ?? '每个列表保留最近保存的 16 条。'}</p>
    </section>
  );
}
