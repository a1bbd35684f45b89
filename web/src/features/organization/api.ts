import { queryOptions } from '@tanstack/react-query';
import { client } from '../../api/client';
import type { Query } from '../../api/http';
import type { components } from '../../api/schema';

export type Schemas = components['schemas'];

export const USERS = 'sys/user';
export const ROLES = 'sys/role';
export const DEPARTMENT_ROLES = 'sys/sysDepartRole';
export const MENUS = 'sys/permission';

/** A GET under `base`, which is also what makes it stale. */
export const read = <T>(base: string, verb: string, query: Query = {}) =>
  queryOptions({
    queryKey: [base, verb, query],
    queryFn: ({ signal }) => client.get<T>(`${base}/${verb}`, query, signal),
  });
