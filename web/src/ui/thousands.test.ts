import { expect, test } from 'vitest';
import { withThousands } from './thousands';

test.each([
  [0, '0'],
  [999, '999'],
  [-1234567, '-1,234,567'],
  [1234.56789, '1,234.56789'],
  ['1912345678901234567', '1,912,345,678,901,234,567'],
  ['NaN', 'NaN'],
])('%s is written %s', (number, written) => {
  expect(withThousands(number)).toBe(written);
});
