import { queryOptions } from '@tanstack/react-query';
import { client } from '../../api/client';
import type { Values } from '../../api/rows';
import type { components } from '../../api/schema';

export type Settings = components['schemas']['Settings'];
export type WorkCalendar = components['schemas']['WorkCalendar'];

export const BASE = 'settings/business';

const read = <T>(verb: string) =>
  queryOptions({ queryKey: [BASE, verb], queryFn: () => client.get<T>(`${BASE}/${verb}`) });

export const settingsApi = {
  values: read<Settings>('values'),
  save: (changes: Values) => client.post<Settings>(`${BASE}/save`, changes),
  calendar: read<WorkCalendar>('calendar'),
  saveCalendar: (calendar: WorkCalendar) => client.post<WorkCalendar>(`${BASE}/calendar`, calendar),
};
