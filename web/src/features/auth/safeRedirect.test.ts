import { expect, test } from 'vitest';
import { HOME_PATH } from '../../api/menu';
import { safeRedirect } from './safeRedirect';

test('a path on this site is kept whole', () => {
  expect(safeRedirect('/machine/list?pageNo=2#top')).toBe('/machine/list?pageNo=2#top');
});

test.each([
  null,
  '',
  'https://example.com/',
  '//example.com',
  '/\\example.com',
  '/\t/example.com',
  '/.//example.com',
  '//',
  'javascript:void(0)',
  '/user/login?redirect=/user/login',
])('%j leads home', (wanted) => {
  expect(safeRedirect(wanted)).toBe(HOME_PATH);
});
