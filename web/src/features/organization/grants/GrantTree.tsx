import { EyeInvisibleOutlined } from '@ant-design/icons';
import { Button, Checkbox } from 'antd';
import type { PermissionNode } from '../../../api/types';
import styles from './GrantTree.module.css';
import { coverage, type Grants, permissionsIn, setAction, setBranch, setPage } from './grants';
import { RuleTicks, type Ruling } from './RuleTicks';

interface Editing {
  grants: Grants;
  onChange: (grants: Grants) => void;
  ruling: Ruling;
}

const NOT_HELD = '您自己没有这项权限，不能授予或收回';

/** The permission tree, with each page's actions on its line so that a role reads at a glance. */
export function GrantTree({ nodes, ...editing }: Editing & { nodes: PermissionNode[] }) {
  return nodes.map((node) =>
    node.kind === 'folder' ? (
      <Folder key={node.key} folder={node} {...editing} />
    ) : (
      <PageLine key={node.key} page={node} {...editing} />
    ),
  );
}

function Folder({ folder, grants, onChange, ruling }: Editing & { folder: PermissionNode }) {
  const covered = coverage(grants, folder);
  return (
    <div className={styles.folder}>
      <div className={styles.folderTitle}>
        <Checkbox
          aria-label={`${folder.title}的全部权限`}
          checked={covered === 'all'}
          indeterminate={covered === 'some'}
          disabled={!permissionsIn(folder).some(({ grantable }) => grantable)}
          onChange={(event) => onChange(setBranch(grants, folder, event.target.checked))}
        >
          {folder.title}
        </Checkbox>
      </div>
      <GrantTree
        nodes={folder.children ?? []}
        grants={grants}
        onChange={onChange}
        ruling={ruling}
      />
    </div>
  );
}

function PageLine({ page, grants, onChange, ruling }: Editing & { page: PermissionNode }) {
  const actions = page.children ?? [];
  const hasAll = coverage(grants, page) === 'all';
  const box = ({ key, grantable }: PermissionNode) => ({
    checked: grants.has(key),
    disabled: !grantable,
    title: grantable ? undefined : NOT_HELD,
  });

  return (
    <fieldset className={styles.page} aria-label={page.title}>
      <Checkbox
        className={styles.pageTitle}
        {...box(page)}
        onChange={(event) => onChange(setPage(grants, page, event.target.checked))}
      >
        {page.title}
      </Checkbox>
      <div className={styles.actions}>
        {actions.map((action) => (
          <Checkbox
            key={action.key}
            {...box(action)}
            onChange={(event) => onChange(setAction(grants, page, action, event.target.checked))}
          >
            {action.title}
            {action.kind === 'field' && (
              <EyeInvisibleOutlined
                className={styles.guarded}
                aria-label="敏感字段"
                title="敏感字段"
              />
            )}
          </Checkbox>
        ))}
      </div>
      {actions.length > 0 && page.grantable && (
        <Button type="link" size="small" onClick={() => onChange(setBranch(grants, page, !hasAll))}>
          {hasAll ? '清空' : '全选'}
        </Button>
      )}
      {grants.has(page.key) && <RuleTicks page={page.key} {...ruling} />}
    </fieldset>
  );
}
