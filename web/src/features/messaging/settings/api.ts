import { queryOptions } from '@tanstack/react-query';
import { client } from '../../../api/client';
import type { Values } from '../../../api/rows';
import type { components } from '../../../api/schema';
import { useCommand } from '../../../api/useCommand';
import { isBlank } from '../../../resource/fields/values';

type Schemas = components['schemas'];
export type DeliverySettings = Schemas['DeliverySettings'];
export type MailSettings = Schemas['MailSettings'];
export type SmsSettings = Schemas['SmsSettings'];
export type Source = DeliverySettings['mailSource'];

/** As the calls' names end. */
export type Channel = 'Mail' | 'Sms';

export const SETTINGS = 'message/settings';

export const SECURITIES: Record<MailSettings['security'], { label: string; port: number }> = {
  tls: { label: 'SSL/TLS', port: 465 },
  starttls: { label: 'STARTTLS', port: 587 },
  none: { label: '不加密', port: 25 },
};

export const settingsQuery = queryOptions({
  queryKey: [SETTINGS],
  queryFn: () => client.get<DeliverySettings>(SETTINGS),
});

export function useSaveAccount(channel: Channel) {
  const save = (values: Values) => {
    const filled = Object.entries(values).filter(([, value]) => !isBlank(value));
    return client.post(`${SETTINGS}/save${channel}`, Object.fromEntries(filled));
  };
  const success = '已保存，可以发送测试了';
  return useCommand(save, { refreshes: [SETTINGS], success, inlineErrors: true }).mutateAsync;
}

export const removeAccount = (channel: Channel) => client.post(`${SETTINGS}/remove${channel}`);

export const testAccount = (channel: Channel, receiver: unknown) =>
  client.post<Schemas['DeliveryTest']>(`${SETTINGS}/test${channel}`, { receiver });
