import { SearchOutlined } from '@ant-design/icons';
import { Tabs, type TabsProps, Tree, Typography } from 'antd';
import { type Key, type ReactNode, useState } from 'react';
import { useSearchParams } from 'react-router';
import { useCan } from '../../../api/auth';
import type { Row } from '../../../api/rows';
import { SearchInput } from '../../../ui/SearchInput';
import { useDevice } from '../../../ui/useDevice';
import { contains, narrowed, nodesOf } from '../trees';
import { Members } from './Members';
import { Roles } from './Roles';
import styles from './Workspace.module.css';

export interface Department extends Row {
  id: string;
  key: string;
  title: string;
  orgCode: string;
  children?: Department[];
}

interface Props {
  roots: Department[];
  /** Whether the user may see the members and roles of these departments. */
  manages: boolean;
  actions?: (department: Department) => ReactNode;
  tabs?: (department: Department) => NonNullable<TabsProps['items']>;
}

/** The chosen department is in the address, so it can be linked to. */
export function useChosenId() {
  const [search, setSearch] = useSearchParams();
  return [search.get('id'), (id: Key) => setSearch({ id: String(id) }, { replace: true })] as const;
}

/** A tree of departments, and beside it the chosen one. */
export function Workspace({ roots, manages, actions, tabs }: Props) {
  const [chosenId, choose] = useChosenId();
  const [keyword, setKeyword] = useState('');
  const [collapsed, setCollapsed] = useState<Key[]>([]);
  const isMobile = useDevice() === 'mobile';
  const hasPage = useCan('sys/myDepart:view');
  const all = nodesOf(roots);
  const chosen = all.find(({ id }) => id === chosenId) ?? all[0];
  if (!chosen) return null;

  const shown = narrowed(roots, ({ title, orgCode }) => contains(keyword, title, orgCode));
  const facts = [
    chosen.orgCategory_dictText,
    `编码 ${chosen.orgCode}`,
    chosen.managers ? `负责人 ${chosen.managers}` : '未设负责人',
  ];
  const own = [
    { key: 'members', label: '成员', children: <Members key={chosen.id} department={chosen} /> },
    { key: 'roles', label: '部门角色', children: <Roles department={chosen} /> },
  ];

  return (
    <div className={styles.workspace}>
      <nav className={styles.tree} aria-label="部门">
        <SearchInput
          aria-label="搜索部门"
          placeholder="部门名称或编码"
          prefix={<SearchOutlined aria-hidden />}
          value={keyword}
          onSearch={(text) => {
            setKeyword(text);
            setCollapsed([]);
          }}
        />
        {shown.length === 0 && <Typography.Text type="secondary">没有匹配的部门</Typography.Text>}
        <Tree<Department>
          aria-label="部门树"
          blockNode
          height={isMobile ? 200 : 600}
          treeData={shown}
          selectedKeys={[chosen.id]}
          expandedKeys={all
            .filter(({ id, children }) => children && !collapsed.includes(id))
            .map(({ id }) => id)}
          onExpand={(_, { node, expanded }) =>
            setCollapsed(
              expanded ? collapsed.filter((id) => id !== node.key) : [...collapsed, node.key],
            )
          }
          onSelect={(_, { node }) => choose(node.key)}
          titleRender={({ title, memberCount }) => (
            <span className={styles.node}>
              {title}
              {Number(memberCount) > 0 && (
                <span className={styles.count}>{Number(memberCount)} 人</span>
              )}
            </span>
          )}
        />
      </nav>
      <section aria-label={chosen.title}>
        <div className={styles.heading}>
          <div>
            <h2>{chosen.title}</h2>
            <Typography.Text type="secondary">{facts.join(' · ')}</Typography.Text>
          </div>
          {actions?.(chosen)}
        </div>
        <Tabs
          destroyOnHidden
          items={[...(manages && hasPage ? own : []), ...(tabs?.(chosen) ?? [])]}
        />
      </section>
    </div>
  );
}
