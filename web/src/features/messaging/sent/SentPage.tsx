import { ClockCircleOutlined, MobileOutlined, WarningOutlined } from '@ant-design/icons';
import { useQuery, useQueryClient } from '@tanstack/react-query';
import { Button, Flex, Typography } from 'antd';
import { useEffect } from 'react';
import { useMe } from '../../../api/auth';
import { resourceApi } from '../../../api/resource';
import type { Row } from '../../../api/rows';
import { useList } from '../../../resource/list/useList';
import { ResourceList } from '../../../resource/ResourceList';
import { useShow } from '../../../ui/overlays';
import { FAILED, MESSAGES, SENT, statusOf, WAITING, WATCH_MS } from './api';
import { SmsSimulator } from './SmsSimulator';

const useCount = (status: string) =>
  useQuery(resourceApi(MESSAGES).list({ status, pageSize: 1 })).data?.total ?? 0;

/** Why a message did not go is the point of this page, so it is shown whole. */
function result(message: Row) {
  if (!message.esResult || statusOf(message) === SENT) return undefined;
  return (
    <Typography.Text
      type={statusOf(message) === FAILED ? 'danger' : undefined}
      style={{ display: 'block', maxWidth: '20em', whiteSpace: 'normal' }}
    >
      {String(message.esResult)}
      {typeof message.nextTryAt === 'string' && `（${message.nextTryAt}）`}
    </Typography.Text>
  );
}

export default function SentPage() {
  const show = useShow();
  const queryClient = useQueryClient();
  const { sandbox } = useMe().branding;
  const list = useList(MESSAGES);
  const [waiting, failed] = [useCount(WAITING), useCount(FAILED)];

  const isMoving = waiting > 0 || list.rows.some((row) => statusOf(row) === WAITING);
  useEffect(() => {
    if (!isMoving) return;
    const refresh = () =>
      document.hidden ||
      queryClient.invalidateQueries({ queryKey: [MESSAGES, 'list'] }, { cancelRefetch: false });
    const timer = setInterval(refresh, WATCH_MS);
    return () => clearInterval(timer);
  }, [isMoving, queryClient]);

  const only = (status: string) =>
    ({ size: 'small', variant: 'filled', onClick: () => list.setFilter({ status }) }) as const;

  return (
    <ResourceList
      base={MESSAGES}
      renderers={{ esResult: result }}
      aside={
        <Flex wrap gap={8}>
          {failed > 0 && (
            <Button color="danger" icon={<WarningOutlined aria-hidden />} {...only(FAILED)}>
              {failed} 条发送失败
            </Button>
          )}
          {waiting > 0 && (
            <Button color="default" icon={<ClockCircleOutlined aria-hidden />} {...only(WAITING)}>
              {waiting} 条待发送
            </Button>
          )}
        </Flex>
      }
      actions={
        sandbox && (
          <Button icon={<MobileOutlined aria-hidden />} onClick={() => show(<SmsSimulator />)}>
            短信模拟器
          </Button>
        )
      }
    />
  );
}
