import { expect, test } from 'vitest';
import { resolveAddress } from './address';

const known = {
  origin: 'https://shop.example',
  api: 'https://shop.example/jeecg-boot',
  values: { username: '王 &芳', tenantId: 7 },
};
const resolve = (template: string) => resolveAddress(template, known)?.href;

test('named values are filled in as text', () => {
  expect(resolve('https://bi.example/?u={{ username }}&t={{tenantId}}')).toBe(
    'https://bi.example/?u=%E7%8E%8B%20%26%E8%8A%B3&t=7',
  );
  expect(resolve("{{ window._CONFIG['domianURL'] }}/openapi.json")).toBe(
    'https://shop.example/jeecg-boot/openapi.json',
  );
});

test('the token, scripts and inherited names give nothing', () => {
  expect(resolve(`https://bi.example/?a=$\{token}&b={{ 1 + 1 }}&c={{constructor}}`)).toBe(
    'https://bi.example/?a=&b=&c=',
  );
});

test.each(['{{x}}javascript:alert(1)', 'data:text/html,hi', '{{unknown}}/page', 'https://'])(
  '%s is no web address',
  (template) => expect(resolve(template)).toBeUndefined(),
);
