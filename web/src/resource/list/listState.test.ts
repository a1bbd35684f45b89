import { expect, test } from 'vitest';
import { formatListState, parseListState } from './listState';

const parse = (search: string) => parseListState(new URLSearchParams(search));

test('a list’s state survives the trip through its address', () => {
  const state = {
    pageNo: 3,
    pageSize: 50,
    sort: { column: 'sn', order: 'desc' as const },
    filter: { keyword: '50% & 豆', builtOn_begin: '2026-03-01' },
  };
  expect(parseListState(formatListState(state))).toEqual(state);
});

test('the default state leaves the address bare', () => {
  expect(formatListState(parse('pageNo=1&pageSize=10&keyword=')).toString()).toBe('');
});

test.each(['0', '-1', '1.5', 'two', '9'.repeat(20)])('page "%s" is read as the first', (pageNo) => {
  expect(parse(`pageNo=${pageNo}`).pageNo).toBe(1);
});

test('a page size is held to what the server allows', () => {
  expect(parse('pageSize=99999').pageSize).toBe(1000);
});
