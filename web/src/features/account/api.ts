import { keepPreviousData, queryOptions } from '@tanstack/react-query';
import { client } from '../../api/client';
import type { Paged } from '../../api/rows';
import type { AccountOverview, Activity, OwnSession } from '../../api/types';

/** The query key of all that a user sees of their own account. */
export const ACCOUNT = 'account';

export const settingsTab = (tab: 'profile' | 'security' | 'devices') =>
  `/account/settings?tab=${tab}`;

export const overviewQuery = queryOptions({
  queryKey: [ACCOUNT, 'overview'],
  queryFn: () => client.get<AccountOverview>('account/overview'),
});

export const sessionsQuery = queryOptions({
  queryKey: [ACCOUNT, 'sessions'],
  queryFn: () => client.get<OwnSession[]>('account/sessions'),
});

export const activityQuery = (logType: string, pageNo: number) =>
  queryOptions({
    queryKey: [ACCOUNT, 'activity', logType, pageNo],
    queryFn: () => client.get<Paged<Activity>>('account/activity', { logType, pageNo }),
    placeholderData: keepPreviousData,
  });
