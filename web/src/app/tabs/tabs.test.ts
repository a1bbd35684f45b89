import { expect, test } from 'vitest';
import { HOME_PATH } from '../../api/menu';
import { type Closing, close, HOME_TAB, visit } from './tabs';

const open = ['/a', '/b', '/c'].reduce((tabs, path) => visit(tabs, path, ''), [HOME_TAB]);

test.each<[Closing, string[]]>([
  ['this', ['/a', '/c']],
  ['left', ['/b', '/c']],
  ['right', ['/a', '/b']],
  ['others', ['/b']],
])('closing "%s" at the middle tab keeps home and %j', (closing, kept) => {
  expect(close(open, '/b', closing).map(({ path }) => path)).toEqual([HOME_PATH, ...kept]);
});

test('a new filter updates its tab instead of opening another', () => {
  expect(visit(open, '/b', '?pageNo=2').map(({ search }) => search)).toEqual([
    '',
    '',
    '?pageNo=2',
    '',
  ]);
  expect(visit(open, '/b', '')).toBe(open);
});
