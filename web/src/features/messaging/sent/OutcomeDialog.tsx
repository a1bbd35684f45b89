import { useQuery } from '@tanstack/react-query';
import { Alert, Button, Spin } from 'antd';
import { resourceApi } from '../../../api/resource';
import type { Row } from '../../../api/rows';
import { Dialog } from '../../../ui/Dialog';
import { Loaded } from '../../../ui/Loaded';
import { useOverlay } from '../../../ui/overlays';
import { FAILED, MESSAGES, SENT, statusOf, WAITING, WATCH_MS } from './api';

function outcomeOf(message: Row) {
  if (statusOf(message) === SENT) return { type: 'success', title: '已发送' } as const;
  if (statusOf(message) === FAILED) return { type: 'error', title: '发送失败' } as const;
  if (message.esResult) return { type: 'warning', title: '暂时没有发出' } as const;
  return { type: 'info', title: '正在发送', icon: <Spin size="small" /> } as const;
}

/** Follows one message until it is sent or given up. */
export function OutcomeDialog({ id }: { id: string }) {
  const { close } = useOverlay();
  const message = useQuery({
    ...resourceApi(MESSAGES).row(id),
    refetchInterval: ({ state }) => state.data && statusOf(state.data) === WAITING && WATCH_MS,
  });
  return (
    <Dialog title="发送结果" width={460} footer={<Button onClick={close}>关闭</Button>}>
      <Loaded query={message}>
        {(row) => (
          <Alert
            showIcon
            description={`${row.esReceiver}：${row.esResult ?? '关闭后仍会继续，结果记在「发送记录」中'}`}
            {...outcomeOf(row)}
          />
        )}
      </Loaded>
    </Dialog>
  );
}
