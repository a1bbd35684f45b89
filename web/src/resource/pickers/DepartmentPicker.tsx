import { useQuery } from '@tanstack/react-query';
import { TreeSelect } from 'antd';
import type { CSSProperties } from 'react';
import { client } from '../../api/client';
import type { components } from '../../api/schema';

export const DEPARTMENTS = 'sys/sysDepart';

type Department = components['schemas']['DepartmentNode'];

interface Props {
  id?: string;
  'aria-label'?: string;
  style?: CSSProperties;
  placeholder?: string;
  mode?: 'multiple';
  /** Ids. Several may come joined by commas, as rows have them. */
  value?: string | string[] | null;
  onChange?: (value?: string | string[]) => void;
}

interface Choice {
  value: string;
  title: string;
  /** What shows once it is chosen: with its parent's name, if another department has the same. */
  label: string;
  children?: Choice[];
}

const titlesOf = (nodes: Department[]): string[] =>
  nodes.flatMap(({ title, children }) => [title, ...titlesOf(children ?? [])]);

function choicesOf(roots: Department[]): Choice[] {
  const seen = new Set<string>();
  const shared = new Set(titlesOf(roots).filter((title) => seen.has(title) || !seen.add(title)));
  const under = (nodes: Department[], parent?: string): Choice[] =>
    nodes.map(({ value, title, children }) => ({
      value,
      title,
      label: parent && shared.has(title) ? `${parent} / ${title}` : title,
      children: children ? under(children, title) : undefined,
    }));
  return under(roots);
}

/** Picks from the tree of departments. Any of the tenant's staff may use it. */
export function DepartmentPicker({ mode, value, ...props }: Props) {
  const tree = useQuery({
    queryKey: [DEPARTMENTS, 'queryIdTree'],
    queryFn: () => client.get<Department[]>(`${DEPARTMENTS}/queryIdTree`),
    select: choicesOf,
  });
  const chosen = [value ?? []].flat().flatMap((ids) => ids.split(',').filter(Boolean));
  // Until the names arrive, it would show bare ids.
  const shown = tree.data ? chosen : [];

  return (
    <TreeSelect<string | string[]>
      allowClear
      treeDefaultExpandAll
      placeholder="请选择部门"
      showSearch={{ treeNodeFilterProp: 'title' }}
      treeNodeLabelProp="label"
      multiple={mode === 'multiple'}
      treeData={tree.data}
      loading={tree.isPending}
      disabled={tree.isPending}
      notFoundContent={tree.error?.message ?? '没有可选的部门'}
      value={mode === 'multiple' ? shown : shown[0]}
      {...props}
    />
  );
}
