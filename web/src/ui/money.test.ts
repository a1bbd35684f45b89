import { expect, test } from 'vitest';
import { fenToYuan, formatMoney, yuanToFen } from './money';

test.each([
  ['19.99', 1999],
  ['0.07', 7],
  ['1.005', 101],
  ['1.0049', 100],
  ['.5', 50],
  ['12.', 1200],
  ['-0.015', -2],
  ['-0.001', 0],
  ['999999999999.99', 99999999999999],
])('%s yuan is %i fen', (yuan, fen) => {
  expect(yuanToFen(yuan)).toBe(fen);
});

test.each(['', '.', '-', '1e3', '1,000', '十元', '9'.repeat(15)])(
  '"%s" is not an amount',
  (text) => {
    expect(yuanToFen(text)).toBeNull();
  },
);

test('every amount survives the trip to yuan and back', () => {
  const amounts = Array.from({ length: 20_001 }, (_, index) => index - 10_000);
  expect(amounts.filter((fen) => yuanToFen(fenToYuan(fen)) !== fen)).toEqual([]);
});

test('amounts are shown with a sign, separators and two decimals', () => {
  expect([5, 123456789, -100000].map(formatMoney)).toEqual([
    '¥0.05',
    '¥1,234,567.89',
    '-¥1,000.00',
  ]);
});
