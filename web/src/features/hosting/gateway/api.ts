import { queryOptions } from '@tanstack/react-query';
import { client } from '../../../api/client';
import type { GatewayRoute, GatewayTable } from '../types';

export const ROUTES = 'sys/gatewayRoute';

export const tableQuery = queryOptions({
  queryKey: [ROUTES],
  queryFn: () => client.get<GatewayTable>(`${ROUTES}/table`),
});

/** The whole list is replaced, unless someone else has changed it since `table` was read. */
export const saveRoutes = (table: GatewayTable, routes: GatewayRoute[]) =>
  client.post<GatewayTable>(`${ROUTES}/updateAll`, { routes, revision: table.revision });
