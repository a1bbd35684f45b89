import { useQuery } from '@tanstack/react-query';
import { Alert } from 'antd';
import { client } from '../../../api/client';
import type { ServiceTerm } from '../types';

const HOUR_MS = 3_600_000;

/** Tells every user, in the last days of their tenant's term, when it ends. */
export function TermBanner() {
  const { data: term } = useQuery({
    queryKey: ['sys/plan', 'term'],
    // Only a reminder: a page that cannot read it has its own errors to show.
    queryFn: () => client.get<ServiceTerm>('sys/plan/term').catch(() => null),
    staleTime: HOUR_MS,
    refetchInterval: HOUR_MS,
  });
  if (!term?.endsSoon) return null;
  const left = term.daysLeft ? `还剩 ${term.daysLeft} 天` : '就在今天';
  return (
    <Alert
      banner
      closable={{ closeIcon: true, 'aria-label': '关闭到期提醒' }}
      role="status"
      title={`服务将于 ${term.endDate} 到期，${left}。到期后不能登录，请联系平台管理员续期。`}
      style={{ paddingBlock: 4, paddingInline: 'var(--inset)' }}
    />
  );
}
