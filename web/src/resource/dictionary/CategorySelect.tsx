import { useQueries, useQuery } from '@tanstack/react-query';
import { TreeSelect, type TreeSelectProps } from 'antd';
import { useState } from 'react';
import { categoryBranchesQuery, categoryNamesQuery } from '../../api/dictionaries';
import type { CategoryBranch } from '../../api/types';

interface Props {
  /** Offers only what is under the category with this code. */
  under?: string;
  id?: string;
  disabled?: boolean;
  /** A category's id. */
  value?: string;
  onChange?: (id: string | undefined) => void;
}

/** Picks a category, loading the tree a level at a time. */
export function CategorySelect({ under, value, onChange, ...rest }: Props) {
  const [expanded, setExpanded] = useState<string[]>([]);
  const roots = useQuery(categoryBranchesQuery({ pcode: under }));
  const levels = useQueries({ queries: expanded.map((pid) => categoryBranchesQuery({ pid })) });
  const name = useQuery({ ...categoryNamesQuery(value ?? ''), enabled: Boolean(value) });

  // `above` ends the descent if two levels, loaded either side of a move, hold each other.
  const nodes = (level: CategoryBranch[] = [], above: string[] = []): TreeSelectProps['treeData'] =>
    level
      .filter(({ key }) => !above.includes(key))
      .map(({ key, title, leaf }) => ({
        value: key,
        title,
        isLeaf: leaf,
        children: nodes(levels[expanded.indexOf(key)]?.data, [...above, key]),
      }));

  return (
    <TreeSelect<{ value: string; label: string } | undefined>
      {...rest}
      allowClear
      labelInValue
      style={{ width: '100%' }}
      placeholder="请选择"
      loading={roots.isLoading}
      notFoundContent={roots.error?.message ?? '还没有分类'}
      treeData={nodes(roots.data)}
      treeExpandedKeys={expanded}
      onTreeExpand={(keys) => setExpanded(keys.map(String))}
      value={value ? { value, label: name.data?.[0] ?? (name.isLoading ? '…' : value) } : undefined}
      onChange={(chosen) => onChange?.(chosen?.value)}
    />
  );
}
