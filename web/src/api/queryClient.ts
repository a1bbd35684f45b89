import { QueryClient } from '@tanstack/react-query';
import { ApiError } from './errors';

export function createQueryClient(): QueryClient {
  return new QueryClient({
    defaultOptions: {
      // 'always': an intranet server may well be reachable when the browser thinks it is offline.
      queries: {
        networkMode: 'always',
        retry: (failures, error) => failures < 2 && error instanceof ApiError && error.isTransient,
        retryDelay: 600,
      },
      mutations: { networkMode: 'always' },
    },
  });
}
