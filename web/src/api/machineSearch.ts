import { queryOptions } from '@tanstack/react-query';
import { client } from './client';
import type { components } from './schema';

export type MachineLife = components['schemas']['MachineLife'];
export type MachineMatches = components['schemas']['MachineMatches'];

const BASE = 'machine/info-search';

export const machineSearch = {
  permission: `${BASE}:view`,
  addressOf: (number: string) => `/${BASE}?q=${encodeURIComponent(number)}`,
  find: (q: string) =>
    queryOptions({
      queryKey: ['machine', 'find', q],
      queryFn: ({ signal }) => client.get<MachineMatches>(`${BASE}/find`, { q }, signal),
    }),
  life: (sn: string) =>
    queryOptions({
      queryKey: ['machine', 'life', sn],
      queryFn: ({ signal }) => client.get<MachineLife>(`${BASE}/life`, { sn }, signal),
    }),
};
