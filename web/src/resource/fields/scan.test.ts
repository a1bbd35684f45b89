import { expect, test } from 'vitest';
import { pathOf, toTree } from './districts';
import { codesIn, withCodes } from './scan';

test('a column pasted from a spreadsheet becomes its codes', () => {
  expect(codesIn('A-1\r\n ａ－２ \r\n\r\nB 3，B4\t')).toEqual(['A-1', 'a-2', 'B 3', 'B4']);
});

test('a code that is scanned twice is kept once, and named', () => {
  expect(withCodes(['A1'], ['a1', 'A2', 'A2'])).toEqual({
    codes: ['A1', 'A2'],
    repeated: ['a1', 'A2'],
  });
});

test('districts nest by their codes', () => {
  const codes = ['410000', '411000', '411002'];
  const [province] = toTree(codes.map((code) => ({ code, name: code })));
  expect(province?.children?.[0]?.children?.[0]?.value).toBe('411002');
  expect([pathOf('411002'), pathOf('410000')]).toEqual([codes, ['410000']]);
});
