import { Checkbox, Tag, Typography } from 'antd';
import type { Schemas } from '../api';
import styles from './GrantTree.module.css';

export interface Ruling {
  /** Of every page. */
  rules: Schemas['StoredRule'][];
  ticked: ReadonlySet<string>;
  /** Ticked on the role's department, and so not the role's to untick. */
  inherited: string[];
  onChange: (ticked: ReadonlySet<string>) => void;
}

export function RuleTicks({ page, rules, ticked, inherited, onChange }: Ruling & { page: string }) {
  const own = rules.filter(({ permissionId }) => permissionId === page);
  if (own.length === 0) return null;
  const toggle = (id: string, on: boolean) =>
    onChange(new Set(on ? [...ticked, id] : [...ticked].filter((other) => other !== id)));

  return (
    <div className={styles.rules}>
      <Typography.Text type="secondary">数据规则：只能看到同时满足所勾各条的记录</Typography.Text>
      {own.map(({ id, ruleName, text, status }) => (
        <Checkbox
          key={id}
          checked={ticked.has(id) || inherited.includes(id)}
          disabled={inherited.includes(id)}
          onChange={(event) => toggle(id, event.target.checked)}
        >
          {ruleName} <Typography.Text type="secondary">{text}</Typography.Text>{' '}
          {inherited.includes(id) && <Tag>来自部门</Tag>}
          {status === '0' && <Tag>已停用</Tag>}
        </Checkbox>
      ))}
    </div>
  );
}
