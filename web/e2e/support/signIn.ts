import { createHmac, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, type Locator, type Page } from '@playwright/test';
import { Api } from './api';
import { button, fill } from './ui';

/** What an authenticator app would show (RFC 6238), `steps` half-minutes from now. */
export function totp(base32: string, steps = 0): string {
  const bits = [...base32]
    .map((letter) =>
      'ABCDEFGHIJKLMNOPQRSTUVWXYZ234567'.indexOf(letter).toString(2).padStart(5, '0'),
    )
    .join('');
  const secret = Buffer.from((bits.match(/.{8}/g) ?? []).map((byte) => Number.parseInt(byte, 2)));
  const counter = Buffer.alloc(8);
  counter.writeBigUInt64BE(BigInt(Math.floor(Date.now() / 30_000) + steps));
  const tag = createHmac('sha1', secret).update(counter).digest();
  const number = tag.readUInt32BE(tag.readUInt8(19) & 15) & 0x7fffffff;
  return String(number % 1_000_000).padStart(6, '0');
}

/** Asks for a code, and types in the one that a sandbox's SMS simulator received. */
export async function enterCode(scope: Page | Locator, admin: Api): Promise<void> {
  await button(scope, '获取验证码').click();
  await expect(scope.getByRole('button', { name: /秒后重发/ })).toBeDisabled();
  const [message] = await admin.list(
    'message/sysMessage',
    'templateCode=code_sms&column=id&order=desc',
  );
  await fill(scope, { 验证码: /\d{6}/.exec(String(message?.esContent))?.[0] ?? '' });
}

/** A CAS server at which `user` is already signed in. The platform allows its host. */
export async function startCas(user: string) {
  const services = new Map<string, string>();
  const server = createServer((request, response) => {
    const { pathname, searchParams } = new URL(request.url ?? '', 'http://cas.invalid');
    const service = searchParams.get('service') ?? '';
    if (pathname === '/login') {
      const [back, ticket] = [new URL(service), `ST-${randomUUID()}`];
      services.set(ticket, service);
      back.searchParams.set('ticket', ticket);
      return response.writeHead(302, { location: back.href }).end();
    }
    const ticket = searchParams.get('ticket') ?? '';
    const outcome =
      services.get(ticket) === service
        ? `<cas:authenticationSuccess><cas:user>${user}</cas:user></cas:authenticationSuccess>`
        : '<cas:authenticationFailure code="INVALID_TICKET"/>';
    services.delete(ticket);
    response.end(
      `<cas:serviceResponse xmlns:cas="http://www.yale.edu/tp/cas">${outcome}</cas:serviceResponse>`,
    );
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const { port } = server.address() as AddressInfo;
  await (await Api.superAdmin()).add('sys/allowedHost', {
    host: '127.0.0.1',
    port,
    purpose: 'sign_in',
  });
  return `http://127.0.0.1:${port}`;
}
