import { Flex, Tag, Typography } from 'antd';
import type { Schemas } from '../api';
import styles from './AccessPage.module.css';

type Action = Schemas['ExplainedAction'];

interface Props {
  page: Schemas['ExplainedPage'];
  roles: Schemas['ExplainedRole'][];
}

const titles = (actions: Action[], kind: Action['kind']) =>
  actions
    .filter((action) => action.kind === kind)
    .map(({ title }) => title)
    .join('、');

/** One page: a line for each role that opens it, then what none of them gives. */
export function PageAccess({ page, roles }: Props) {
  const { title, folder, hidden, openToAll, grants, actions } = page;
  const withheld = actions.filter((action) => action.roles.length === 0);
  const [lacking, masked] = [titles(withheld, 'action'), titles(withheld, 'field')];
  const isOpen = openToAll || grants.length > 0;
  const notes = [
    openToAll && '所有用户都能打开',
    !isOpen && '没有角色授予这个页面',
    grants.length > 1 &&
      grants[0]?.rows &&
      '能看到各角色所见的总和；操作只对授予它的角色所见的记录有效',
    isOpen && lacking && `不能：${lacking}`,
    isOpen && masked && `看不到字段：${masked}`,
  ];

  return (
    <section className={styles.page} aria-label={title}>
      <div>
        <h3>{title}</h3>
        <Typography.Text type="secondary">
          {folder}
          {hidden && '（不在菜单中显示）'}
        </Typography.Text>
      </div>
      <Flex vertical gap={8}>
        {grants.map(({ role: code, rows, rules }) => {
          const role = roles.find((each) => each.code === code);
          const given = actions.filter((action) => action.roles.includes(code));
          const [verbs, fields] = [titles(given, 'action'), titles(given, 'field')];
          return (
            <div key={code} className={styles.grant}>
              <Tag className={styles.role} color={role?.department ? 'purple' : 'blue'}>
                {role?.name}
              </Tag>
              <div>
                {rows ?? '可以打开'}
                {rules.map(({ name, text }) => (
                  <div key={name}>
                    只限其中：{text} <Typography.Text type="secondary">（{name}）</Typography.Text>
                  </div>
                ))}
              </div>
              <div>
                {verbs ? `可以：${verbs}` : '仅查看'}
                {fields && <div>可见字段：{fields}</div>}
              </div>
            </div>
          );
        })}
        {notes.filter(Boolean).map((note) => (
          <Typography.Text key={String(note)} type="secondary">
            {note}
          </Typography.Text>
        ))}
      </Flex>
    </section>
  );
}
