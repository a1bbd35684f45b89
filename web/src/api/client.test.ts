import { afterEach, expect, test, vi } from 'vitest';
import { client } from './client';
import { endSession, startSession } from './session';

afterEach(() => vi.unstubAllGlobals());

async function sent(call: () => Promise<unknown>) {
  const fetch = vi.fn(async (_url: string, _init: RequestInit) =>
    Response.json({ success: true, message: '' }),
  );
  vi.stubGlobal('fetch', fetch);
  await call();
  const [url, init] = fetch.mock.calls[0] ?? [];
  return { url, headers: init?.headers };
}

test('every GET is stamped, but for dictionary items', async () => {
  expect((await sent(() => client.get('machine/list'))).url).toMatch(/\?_t=\d{13}$/);
  expect((await sent(() => client.get('sys/dict/getDictItems/sex'))).url).not.toContain('_t');
  expect((await sent(() => client.post('machine/add'))).url).not.toContain('_t');
});

test('a request carries the token and the tenant, which is 0 by default', async () => {
  startSession({ token: 'abc', tenantId: 7, userId: '1' });
  expect((await sent(() => client.get('user/info'))).headers).toEqual({
    'X-Access-Token': 'abc',
    'X-Tenant-Id': '7',
  });
  endSession();
  expect((await sent(() => client.get('public/branding'))).headers).toEqual({ 'X-Tenant-Id': '0' });
});
