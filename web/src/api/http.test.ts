import { getDefaultStore } from 'jotai';
import { beforeEach, expect, test } from 'vitest';
import { fileNameOf } from './files';
import { apiUrl, imageUrl, sessionHeaders, unwrap } from './http';
import { rejectionAtom, startSession } from './session';

const refusal = (code: number, message: string, result: unknown = null) =>
  JSON.stringify({ success: false, code, message, result });
const rejection = () => getDefaultStore().get(rejectionAtom);

beforeEach(() => startSession({ token: 'present', tenantId: 7, userId: '1' }));

test('blank parameters are left out, but false and zero are sent', () => {
  expect(apiUrl('machine/list', { a: '', b: undefined, c: 0, d: false, e: 'a&b' })).toBe(
    '/jeecg-boot/machine/list?c=0&d=false&e=a%26b',
  );
});

test('an image path gets the static base, unless it is a whole address', () => {
  expect(imageUrl('/public/logo?t=1')).toBe('/jeecg-boot/public/logo?t=1');
  expect(imageUrl('https://cdn.example/a.png')).toBe('https://cdn.example/a.png');
});

test('a refusal carries its code and the field at fault', () => {
  expect(() => unwrap(200, refusal(409, '编码已存在', { field: 'code' }), {})).toThrow(
    expect.objectContaining({ message: '编码已存在', code: 409, field: 'code' }),
  );
});

test.each([
  [403, refusal(403, '没有权限'), '拒绝访问：没有权限'],
  [404, '', '很抱歉，资源未找到！'],
  [413, '<html>Too large</html>', '文件太大，服务器拒绝接收'],
  [429, refusal(429, '请 5 分钟后再试'), '请 5 分钟后再试'],
  [500, refusal(500, 'panic at db.rs'), '服务器错误，请稍后重试'],
  [504, '<html>Timeout</html>', '网络超时'],
  [200, '<html>A captive portal</html>', '操作失败，请重试'],
])('HTTP %i is worded for the user', (status, body, message) => {
  expect(() => unwrap(status, body, sessionHeaders())).toThrow(message);
  expect(rejection()).toBeNull();
});

test.each([
  [401, 'unauthorized'],
  [500, 'expired'],
])('a token refused with HTTP %i ends the session', (status, reason) => {
  expect(() =>
    unwrap(status, refusal(status, 'Token失效，请重新登录'), sessionHeaders()),
  ).toThrow();
  expect(rejection()).toBe(reason);
});

test('a late 401 for an earlier token leaves the present session alone', () => {
  expect(() => unwrap(401, '', { 'X-Access-Token': 'earlier' })).toThrow();
  expect(rejection()).toBeNull();
});

test('a download takes its Chinese name over the ASCII fallback', () => {
  expect(
    fileNameOf(`attachment; filename="a.xlsx"; filename*=UTF-8''%E6%9C%BA%E5%99%A8.xlsx`),
  ).toBe('机器.xlsx');
  expect(fileNameOf('attachment; filename="a.xlsx"')).toBe('a.xlsx');
});
