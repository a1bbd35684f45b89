import { queryOptions } from '@tanstack/react-query';
import { client, request } from '../../../api/client';
import type { Values } from '../../../api/rows';
import type { components } from '../../../api/schema';

type Schemas = components['schemas'];
export type BuiltInTemplate = Schemas['BuiltInTemplate'];
export type Variables = Record<string, string>;

export interface Wording {
  templateName: string;
  templateContent: string;
}

export const TEMPLATES = 'message/sysMessageTemplate';

export const SMS = '1';
export const MAIL = '2';
export const CHANNELS: Record<string, string> = { [SMS]: '短信', [MAIL]: '邮件', 4: '站内信' };

export const builtInQuery = queryOptions({
  queryKey: [TEMPLATES, 'builtIn'],
  queryFn: () => client.get<BuiltInTemplate[]>(`${TEMPLATES}/builtIn`),
});

/** A variable left blank has no value. */
export const given = (values: Variables): Variables =>
  Object.fromEntries(Object.entries(values).filter(([, value]) => value !== ''));

export const previewQuery = (wording: Wording, values: Variables) =>
  queryOptions({
    queryKey: ['messagePreview', wording, values],
    queryFn: ({ signal }) =>
      request<Schemas['MessagePreview']>('POST', `${TEMPLATES}/preview`, {
        body: { ...wording, testData: given(values) },
        signal,
      }),
  });

export const sendTest = (templateCode: string, receiver: string, values: Variables) =>
  client.post<Schemas['MessageQueued']>(`${TEMPLATES}/sendMsg`, {
    templateCode,
    receiver,
    testData: given(values),
  });

/** A template's saved test data, over the examples that a built-in one brings. */
export function samplesOf(template: Values | undefined, builtIn?: BuiltInTemplate): Variables {
  const saved: Values = JSON.parse(String(template?.templateTestJson ?? '{}'));
  const texts = Object.entries(saved).map(([name, value]) => [name, String(value)]);
  return { ...builtIn?.samples, ...Object.fromEntries(texts) };
}
