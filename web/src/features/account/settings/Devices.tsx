import { useQuery } from '@tanstack/react-query';
import { Button, Tag } from 'antd';
import { client } from '../../../api/client';
import { useCommand } from '../../../api/useCommand';
import { Loaded } from '../../../ui/Loaded';
import styles from '../account.module.css';
import { ACCOUNT, sessionsQuery } from '../api';
import { Line, Lines } from '../Lines';

const toMinute = (time: string) => time.slice(0, 16);

export function Devices() {
  const sessions = useQuery(sessionsQuery);
  const feedback = { refreshes: [ACCOUNT], success: '已退出' };
  const end = useCommand((id: string) => client.post('account/endSession', { id }), feedback);
  const endOthers = useCommand(() => client.post('account/endOtherSessions'), feedback);

  return (
    <Loaded query={sessions}>
      {(all) => (
        <>
          <p className={styles.hint}>看到不认识的设备，请让它退出，并修改密码。</p>
          <Lines label="登录设备">
            {all.map(({ id, device, current, ip, way, createdAt, lastSeenAt }) => (
              <Line
                key={id}
                title={device}
                tag={current && <Tag color="green">当前设备</Tag>}
                text={
                  <>
                    {toMinute(createdAt)} 通过{way}登录
                    <br />
                    {[ip, `最近活动 ${toMinute(lastSeenAt)}`].filter(Boolean).join(' · ')}
                  </>
                }
              >
                {!current && (
                  <Button
                    loading={end.isPending && end.variables === id}
                    onClick={() => end.mutate(id)}
                  >
                    退出
                  </Button>
                )}
              </Line>
            ))}
          </Lines>
          {all.length > 1 && (
            <Button danger loading={endOthers.isPending} onClick={() => endOthers.mutate()}>
              退出其他所有设备
            </Button>
          )}
        </>
      )}
    </Loaded>
  );
}
