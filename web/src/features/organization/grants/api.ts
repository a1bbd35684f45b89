import { queryOptions } from '@tanstack/react-query';
import { client } from '../../../api/client';
import type { Row } from '../../../api/rows';
import type { PermissionTree } from '../../../api/types';
import { DEPARTMENTS } from '../../../resource/pickers/DepartmentPicker';
import { DEPARTMENT_ROLES, ROLES, type Schemas } from '../api';

/** What is being granted to, with the calls that read and save its grants. */
export interface Holder {
  base: string;
  name: string;
  /** What the editor should know before ticking. */
  advice: string;
  ids: Record<string, string>;
  calls: Record<'tree' | 'granted' | 'rules' | 'save', string>;
}

export const roleHolder = (role: Row): Holder => ({
  base: ROLES,
  name: String(role.roleName),
  advice: `勾选页面即可查看，再按需勾选操作和敏感字段。能看到哪些记录由数据范围和数据规则决定，该角色的范围为「${role.scope_dictText}」。`,
  ids: { roleId: String(role.id) },
  calls: {
    tree: 'sys/role/queryTreeList',
    granted: 'sys/permission/queryRolePermission',
    rules: 'sys/role/datarules',
    save: 'sys/permission/saveRolePermission',
  },
});

export const departmentHolder = (department: Row): Holder => ({
  base: DEPARTMENTS,
  name: String(department.departName),
  advice:
    '这里是该部门的角色最多能有的权限，成员要分配了部门角色才会得到。收回的权限会同时从这些角色收回；勾选的数据规则对它们全部生效。',
  ids: { departId: String(department.id) },
  calls: {
    tree: 'sys/sysDepartPermission/queryTreeList',
    granted: 'sys/permission/queryDepartPermission',
    rules: 'sys/sysDepartPermission/datarules',
    save: 'sys/permission/saveDepartPermission',
  },
});

export const departmentRoleHolder = (role: Row): Holder => ({
  base: DEPARTMENT_ROLES,
  name: String(role.roleName),
  advice: `只能从「${role.departId_dictText}」已有的权限中选择，且不能超出您自己的权限。`,
  ids: { roleId: String(role.id), departId: String(role.departId) },
  calls: {
    tree: 'sys/sysDepartPermission/queryTreeListForDeptRole',
    granted: 'sys/sysDepartPermission/queryDeptRolePermission',
    rules: 'sys/sysDepartRole/datarules',
    save: 'sys/sysDepartPermission/saveDeptRolePermission',
  },
});

// Never served from the cache: an editor must start from what is stored now.
export const grantsQuery = ({ ids, calls }: Holder) =>
  queryOptions({
    queryKey: ['grants', calls.granted, ids],
    queryFn: async () => {
      const [{ treeList }, granted, rules] = await Promise.all([
        client.get<PermissionTree>(calls.tree, ids),
        client.get<string[]>(calls.granted, ids),
        client.get<Schemas['HolderRules']>(calls.rules, ids),
      ]);
      return { tree: treeList, granted, ...rules };
    },
    staleTime: Number.POSITIVE_INFINITY,
    gcTime: 0,
  });
