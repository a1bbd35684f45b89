import { useQuery } from '@tanstack/react-query';
import { createContext, use } from 'react';
import { client } from '../../../api/client';
import type { CacheReport, NodeMetrics, PoolReport, QueueReport, TrafficReport } from '../types';

interface Reports {
  metrics: NodeMetrics;
  httptrace: TrafficReport;
  pools: PoolReport;
  caches: CacheReport[];
  jobs: QueueReport;
}

const REFRESH_EVERY_MS = 5000;

/** Whether the figures refresh by themselves. */
export const LiveContext = createContext(true);

export function useReport<Name extends keyof Reports>(name: Name) {
  return useQuery({
    queryKey: ['actuator', name],
    queryFn: () => client.get<Reports[Name]>(`actuator/${name}`),
    refetchInterval: use(LiveContext) && REFRESH_EVERY_MS,
  });
}

export const decimal = (value: number) => String(Number(value.toFixed(value < 1 ? 2 : 1)));
export const percent = (value: number) => `${decimal(value)}%`;
export const millis = (value: number) => `${decimal(value)} ms`;

export function duration(seconds: number): string {
  const [minutes, hours] = [Math.floor(seconds / 60), Math.floor(seconds / 3600)];
  if (hours >= 24) return `${Math.floor(hours / 24)} 天 ${hours % 24} 小时`;
  if (hours > 0) return `${hours} 小时 ${minutes % 60} 分`;
  return minutes > 0 ? `${minutes} 分钟` : `${Math.round(seconds)} 秒`;
}
