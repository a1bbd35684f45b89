import { afterEach, expect, test, vi } from 'vitest';
import { duplicateCheck, ruleCheck } from './validators';

function serverRefuses(message: string) {
  const fetch = vi.fn(async (_: string) => Response.json({ success: false, code: 400, message }));
  vi.stubGlobal('fetch', fetch);
  return fetch;
}

afterEach(() => vi.unstubAllGlobals());

test('the duplicate check skips an empty value, and fails with the words of the server', async () => {
  const fetch = serverRefuses('该值已存在');
  const { validator } = duplicateCheck('sys_dict', 'dict_code', '7');
  await validator(null, '');
  expect(fetch).not.toHaveBeenCalled();
  await expect(validator(null, 'sex')).rejects.toThrow('该值已存在');
  expect(fetch.mock.calls[0]?.[0]).toContain('fieldName=dict_code&fieldVal=sex&dataId=7');
});

test('the rule check needs a code and a value, and encodes the value twice', async () => {
  const fetch = serverRefuses('前两位应为字母');
  await ruleCheck(undefined).validator(null, 'x');
  await ruleCheck('sn').validator(null, undefined);
  expect(fetch).not.toHaveBeenCalled();
  await expect(ruleCheck('sn').validator(null, '5%')).rejects.toThrow('前两位应为字母');
  expect(fetch.mock.calls[0]?.[0]).toContain('ruleCode=sn&value=5%2525');
});
