import { queryOptions } from '@tanstack/react-query';
import { client } from '../../api/client';
import { download } from '../../api/files';
import type { Filter } from '../../api/rows';
import type { components } from '../../api/schema';

type Schemas = components['schemas'];
export type Balance = Schemas['MaterialBalance'];

export const STOCK = 'material/stock';
export const MOVES = 'material/move';
export const COUNTS = 'material/count';

export const materialsApi = {
  balances: (query: Filter) =>
    queryOptions({
      queryKey: [STOCK, 'balances', query],
      queryFn: () => client.get<Schemas['MaterialBalances']>(`${STOCK}/balances`, query),
    }),
  exportBalances: (query: Filter) => download(`${STOCK}/exportBalances`, query),
};
