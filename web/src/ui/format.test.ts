import { expect, test } from 'vitest';
import { greetingAt } from './format';

test.each([
  [8, '早上好'],
  [9, '上午好'],
  [11, '上午好'],
  [13, '中午好'],
  [19, '下午好'],
  [20, '晚上好'],
])('at %i o’clock the greeting is %s', (hour, greeting) => {
  expect(greetingAt(hour)).toBe(greeting);
});
