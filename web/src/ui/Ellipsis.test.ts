import { expect, test } from 'vitest';
import { shorten } from './Ellipsis';

test('text is cut after 25 characters by default', () => {
  expect(shorten('豆'.repeat(25))).toBe('豆'.repeat(25));
  expect(shorten('豆'.repeat(26))).toBe(`${'豆'.repeat(25)}…`);
});

test('a character made of several code points stays whole', () => {
  expect(shorten('👩‍🍳𠮷豆', 2)).toBe('👩‍🍳𠮷…');
  expect(shorten('👩‍🍳𠮷', 2)).toBe('👩‍🍳𠮷');
});
