import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { SMTPServer } from 'smtp-server';

/** A web server of the test's own, on this machine. */
export async function startSite(answer: RequestListener) {
  const server = createServer(answer).listen(0, '127.0.0.1');
  await once(server, 'listening');
  server.unref();
  return { origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}` };
}

/** Takes mail from `robot` with this password. Set `reply` to have it turn mail down. */
export async function startMailServer(password: string) {
  const state = { reply: 250, received: [] as { to: string[]; source: string }[] };
  const server = new SMTPServer({
    allowInsecureAuth: true,
    disabledCommands: ['STARTTLS'],
    disableReverseLookup: true,
    onAuth: (auth, _, done) =>
      auth.username === 'robot' && auth.password === password
        ? done(null, { user: auth.username })
        : done(new Error('Invalid login')),
    onRcptTo: (_address, _, done) =>
      done(
        state.reply === 250
          ? null
          : Object.assign(new Error('Not accepted'), { responseCode: state.reply }),
      ),
    onData: async (stream, { envelope }, done) => {
      const to = envelope.rcptTo.map(({ address }) => address);
      state.received.push({ to, source: await text(stream) });
      done();
    },
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  server.server.unref();
  return Object.assign(state, { port: (server.server.address() as AddressInfo).port });
}
