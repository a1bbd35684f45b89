import { expect, test } from 'vitest';
import { allows } from './buttons';

const grants = {
  auth: [
    { action: 'user:add, user:edit', type: '1' },
    { action: 'user:phone', type: '2' },
  ],
  allAuth: [
    { action: 'user:delete', type: '1', status: '1' },
    { action: 'user:print,user:copy', type: '1', status: '0' },
  ],
};

test.each([
  ['user:add', true],
  ['user:edit', true],
  ['user:copy', true],
  ['user:phone', false],
  ['user:delete', false],
  ['user', false],
])('%s is offered: %s', (action, offered) => {
  expect(allows(grants, action)).toBe(offered);
});
