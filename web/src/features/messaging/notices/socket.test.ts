import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { listenForNotices } from './socket';

let sockets: FakeSocket[];

class FakeSocket {
  onopen?: () => void;
  onmessage?: (event: { data: string }) => void;
  onerror?: () => void;
  onclose?: () => void;
  send = vi.fn();
  close = vi.fn();

  constructor() {
    sockets.push(this);
  }
}

beforeEach(() => {
  sockets = [];
  vi.useFakeTimers();
  vi.stubGlobal('WebSocket', FakeSocket);
});

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

const pass = vi.advanceTimersByTimeAsync;

async function listen(address = async () => 'ws://localhost/websocket/1') {
  const onNews = vi.fn();
  const stop = listenForNotices(address, onNews);
  await pass(0);
  sockets[0]?.onopen?.();
  return { onNews, stop, socket: sockets[0] };
}

test('only "topic" and "user" frames are news', async () => {
  const { socket, onNews } = await listen();
  for (const data of ['{"cmd":"topic"}', '{"cmd":"user"}', '{"cmd":"heartcheck"}', 'null', 'x(']) {
    socket?.onmessage?.({ data });
  }
  expect(onNews).toHaveBeenCalledTimes(2);
});

test('an error and its close lead to one new socket after 5 seconds, which catches up', async () => {
  const { socket, onNews } = await listen();
  socket?.onerror?.();
  socket?.onclose?.();
  await pass(4999);
  expect(sockets).toHaveLength(1);
  await pass(1);
  expect(sockets).toHaveLength(2);
  sockets[1]?.onopen?.();
  await pass(10_000);
  expect(sockets).toHaveLength(2);
  expect(onNews).toHaveBeenCalledOnce();
});

test('a heartbeat goes every 20 seconds, and one unanswered ends the socket', async () => {
  const { socket } = await listen();
  await pass(20_000);
  socket?.onmessage?.({ data: '{"cmd":"heartcheck"}' });
  await pass(39_999);
  expect(socket?.send).toHaveBeenCalledTimes(2);
  expect(socket?.close).not.toHaveBeenCalled();
  await pass(5001);
  expect(socket?.close).toHaveBeenCalled();
  expect(sockets).toHaveLength(2);
});

test('a refused ticket is asked for again, until the listener stops', async () => {
  const address = vi.fn(() => Promise.reject<string>(new Error('offline')));
  const { stop } = await listen(address);
  await pass(5000);
  stop();
  await pass(60_000);
  expect(address).toHaveBeenCalledTimes(2);
});
