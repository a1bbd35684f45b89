import { useQuery } from '@tanstack/react-query';
import { Tag, Typography } from 'antd';
import { resourceApi } from '../../../api/resource';
import type { Row } from '../../../api/rows';
import { useCommand } from '../../../api/useCommand';
import { FormDialog } from '../../../resource/form/FormDialog';
import { ResourceList } from '../../../resource/ResourceList';
import { Loaded } from '../../../ui/Loaded';
import { formatMoney } from '../../../ui/money';
import { LOG, MARKET, salesApi, TRADE_IN } from '../api';
import { CreditWorking } from './CreditWorking';
import { RequestDialog } from './RequestDialog';

const isOpen = ({ status }: Row) => status === 'requested' || status === 'approved';

export default function TradeInsPage() {
  return (
    <ResourceList
      base={TRADE_IN}
      editor={(resource) => <RequestDialog resource={resource} />}
      renderers={{ creditFen: (trade) => <Credit trade={trade} /> }}
      detailTabs={(trade) => [{ title: '抵扣计算', content: <WorkingOf trade={trade} /> }]}
      commandDialogs={{
        approve: (trade) => <StepDialog step="approve" trade={trade} />,
        complete: (trade) => <StepDialog step="complete" trade={trade} />,
      }}
    />
  );
}

function Credit({ trade }: { trade: Row }) {
  return (
    <>
      {isOpen(trade) && <Typography.Text type="secondary">预计 </Typography.Text>}
      {Boolean(trade.awaitsPayment) && <Tag color="gold">待兑付</Tag>}
      {Boolean(trade.paidOn) && <Tag color="green">已兑付</Tag>}{' '}
      {formatMoney(Number(trade.creditFen))}
    </>
  );
}

function WorkingOf({ trade }: { trade: Row }) {
  return (
    <Loaded query={useQuery(salesApi.working(trade.id))}>
      {(working) => <CreditWorking {...working} isEstimate={isOpen(trade)} />}
    </Loaded>
  );
}

/** Whoever takes a step sees what it comes to today. */
function StepDialog({ step, trade }: { step: string; trade: Row }) {
  const api = resourceApi(TRADE_IN);
  const command = useQuery(api.describe()).data?.commands.find(({ name }) => name === step);
  const title = command?.title ?? '';
  const run = useCommand(() => api.command(step, trade.id, {}), {
    refreshes: [TRADE_IN, LOG, MARKET, 'machine'],
    success: `${title}成功`,
    inlineErrors: true,
  });
  return (
    <FormDialog
      title={`${title}「${trade.no}」`}
      width={520}
      intro={
        <>
          <p>
            {`${trade.terminalId_dictText}：${trade.sn} 换 ${trade.newSn}。`}
            {command?.confirm}
          </p>
          <WorkingOf trade={trade} />
        </>
      }
      okText={title}
      onSubmit={() => run.mutateAsync()}
    />
  );
}
