import { CheckOutlined, LockOutlined } from '@ant-design/icons';
import { Alert, Flex, Tag, Typography } from 'antd';
import { formatBytes, formatCount } from '../../../ui/format';
import { byFolder } from '../byFolder';
import { Card, Cards, Fill, Reading } from '../Cards';
import type { ServiceTerm, TenantPlan } from '../types';

/** A tenant's package, term and usage, as both its admin and the platform see them. */
export function PlanView({ plan }: { plan: TenantPlan }) {
  const { term, usage } = plan;
  return (
    <Flex vertical gap={12}>
      <Cards least={150}>
        <Card title="套餐">
          <Reading
            value={plan.package ?? '不限'}
            note={!plan.package && '全部功能，没有用量上限'}
          />
        </Card>
        <Card title="服务期">
          <Reading value={timeLeft(term)} note={term.endDate && `${term.endDate} 到期`} />
        </Card>
        {usage && (
          <>
            <Card title="数据库">
              <Reading value={formatBytes(usage.databaseBytes)} note="不计入存储上限" />
            </Card>
            <Quota title="用户" used={usage.users} limit={plan.maxUsers} />
            <Quota title="机器" used={usage.machines} limit={plan.maxMachines} />
            <Quota
              title="存储"
              used={usage.storageBytes}
              limit={plan.maxStorageBytes}
              format={formatBytes}
            />
          </>
        )}
      </Cards>
      {!usage && <Alert type="warning" showIcon title="暂时连不上该租户的数据库，无法统计用量。" />}
      <Card title="功能">
        <Flex vertical gap={12}>
          {byFolder(plan.pages).map(([folder, pages]) => (
            <Flex key={folder} gap={8} align="baseline">
              <Typography.Text strong style={{ flex: '0 0 72px' }}>
                {folder}
              </Typography.Text>
              <Flex wrap gap={8} style={{ minWidth: 0 }}>
                {pages.map(({ title, included, without }) => (
                  <Tag
                    key={title}
                    color={included && without.length === 0 ? undefined : 'volcano'}
                    icon={included ? <CheckOutlined aria-hidden /> : <LockOutlined aria-hidden />}
                    style={{ whiteSpace: 'normal' }}
                  >
                    {title}
                    {!included && '（未包含）'}
                    {without.length > 0 && `（不含${without.join('、')}）`}
                  </Tag>
                ))}
              </Flex>
            </Flex>
          ))}
        </Flex>
      </Card>
    </Flex>
  );
}

function timeLeft({ daysLeft, endsSoon }: ServiceTerm): string {
  if (daysLeft === null) return '长期有效';
  if (daysLeft > 0) return `还剩 ${formatCount(daysLeft)} 天`;
  return endsSoon ? '今天到期' : '已到期';
}

interface QuotaProps {
  title: string;
  used: number;
  limit: number | null;
  format?: (amount: number) => string;
}

function Quota({ title, used, limit, format = formatCount }: QuotaProps) {
  const isFull = limit !== null && used >= limit;
  const bound = limit === null ? '不限' : `上限 ${format(limit)}`;
  return (
    <Card title={title}>
      <Reading value={format(used)} note={isFull ? `${bound}，已不能再添加` : bound} />
      {limit !== null && <Fill label={`${title}用量`} used={used} limit={limit} />}
    </Card>
  );
}
