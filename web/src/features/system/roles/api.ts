import { queryOptions } from '@tanstack/react-query';
import { client } from '../../../api/client';
import type { Paged, Row } from '../../../api/rows';
import type { PermissionTree } from '../../../api/types';

export const ROLES = 'sys/role';
export const USERS = 'sys/user';

// Never served from the cache: an editor must start from what is stored now.
export const grantsQuery = (roleId: string) =>
  queryOptions({
    queryKey: ['grants', roleId],
    queryFn: async () => {
      const [{ treeList }, granted] = await Promise.all([
        client.get<PermissionTree>('sys/role/queryTreeList'),
        client.get<string[]>('sys/permission/queryRolePermission', { roleId }),
      ]);
      return { tree: treeList, granted };
    },
    staleTime: Number.POSITIVE_INFINITY,
    gcTime: 0,
  });

export const saveGrants = (roleId: string, before: string[], after: string[]) =>
  client.post('sys/permission/saveRolePermission', {
    roleId,
    permissionIds: after.join(','),
    lastpermissionIds: before.join(','),
  });

export const membersQuery = (query: { roleId: string; pageNo: number; pageSize: number }) =>
  queryOptions({
    queryKey: [USERS, 'userRoleList', query],
    queryFn: () => client.get<Paged<Row>>('sys/user/userRoleList', query),
  });

export const addMembers = (roleId: string, userIdList: string[]) =>
  client.post('sys/user/addSysUserRole', { roleId, userIdList });

export const removeMember = (roleId: string, userId: Row['id']) =>
  client.delete('sys/user/deleteUserRole', { roleId, userId });
