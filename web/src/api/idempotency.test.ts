import { expect, test } from 'vitest';
import { ApiError, noAnswer } from './errors';
import { once } from './idempotency';

/** Sends a write that ends as told, and gives the key that it carried. */
async function keyOf(write: string, failure?: ApiError): Promise<string> {
  let sent = '';
  await once(write, async (key) => {
    sent = key;
    if (failure) throw failure;
  }).catch(() => {});
  return sent;
}

test('a retry after a lost reply carries the same key', async () => {
  const first = await keyOf('lost', noAnswer());
  expect(await keyOf('lost', new ApiError('网络超时', 504))).toBe(first);
  expect(await keyOf('lost')).toBe(first);
});

test('a double click carries one key', async () => {
  const [first, second] = await Promise.all([keyOf('double'), keyOf('double')]);
  expect(second).toBe(first);
});

test('repeating a write that was answered is a new write', async () => {
  expect(await keyOf('again')).not.toBe(await keyOf('again'));
});

test('different writes never share a key', async () => {
  expect(await keyOf('one', noAnswer())).not.toBe(await keyOf('other', noAnswer()));
});
