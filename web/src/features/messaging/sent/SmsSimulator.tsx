import { MobileOutlined, SearchOutlined } from '@ant-design/icons';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { resourceApi } from '../../../api/resource';
import { Loaded } from '../../../ui/Loaded';
import { Panel } from '../../../ui/Panel';
import { Placeholder } from '../../../ui/Placeholder';
import { SearchInput } from '../../../ui/SearchInput';
import { SMS } from '../templates/api';
import { MESSAGES, SENT, WATCH_MS } from './api';
import styles from './SmsSimulator.module.css';

const SHOWN = 30;

/** The phones of a sandbox: what each would have received, one-time codes included. */
export function SmsSimulator() {
  const [phone, setPhone] = useState('');
  const digits = phone.replace(/\D/g, '');
  const received = useQuery({
    ...resourceApi(MESSAGES).list({
      esType: SMS,
      status: SENT,
      esReceiver: digits && `*${digits}*`,
      pageSize: SHOWN,
    }),
    refetchInterval: ({ state }) => state.status !== 'error' && WATCH_MS,
    placeholderData: keepPreviousData,
  });

  return (
    <Panel title="短信模拟器" size={400}>
      <SearchInput
        aria-label="手机号"
        placeholder="按手机号查找"
        inputMode="tel"
        prefix={<SearchOutlined aria-hidden />}
        value={phone}
        onSearch={setPhone}
      />
      <Loaded query={received}>
        {({ records, total }) =>
          total === 0 ? (
            <Placeholder
              icon={<MobileOutlined />}
              title="还没有收到短信"
              hint="沙箱不会真的发出短信。验证码和通知都会出现在这里。"
            />
          ) : (
            <ul className={styles.messages} aria-label="收到的短信">
              {records.map(({ id, esReceiver, esSendTime, esContent }) => (
                <li key={id}>
                  <small>{`${esReceiver} · ${esSendTime}`}</small>
                  <p>{String(esContent)}</p>
                </li>
              ))}
              {total > SHOWN && (
                <li>
                  <small>更早的短信见「发送记录」。</small>
                </li>
              )}
            </ul>
          )
        }
      </Loaded>
    </Panel>
  );
}
