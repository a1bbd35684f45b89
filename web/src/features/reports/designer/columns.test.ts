import { expect, test } from 'vitest';
import type { OfferedTable, ParsedColumn } from '../api';
import { settle } from './columns';

const table = (name: string, dictionary: string): OfferedTable => ({
  name,
  title: null,
  columns: [{ name: 'status', title: '状态', dictionary }],
});
const tables = [table('dealer', 'dealer_status'), table('machine', 'machine_status')];
const parsed: ParsedColumn[] = [
  { name: 'status', kinds: ['text'] },
  { name: 'total', kinds: ['number', 'money'] },
];
const statement = 'select status, count(*) total from MACHINE group by 1';

test('a column takes its title and dictionary from the table that the statement names', () => {
  expect(settle(parsed, {}, statement, tables)).toMatchObject([
    { title: '状态', dictionary: 'machine_status' },
    { title: 'total', dictionary: null, kind: 'number' },
  ]);
});

test('settings win, but for a kind that the column can no longer have', () => {
  const settings = {
    status: { dictionary: null, kind: 'date' as const },
    total: { title: '合计', kind: 'money' as const },
  };
  expect(settle(parsed, settings, statement, tables)).toMatchObject([
    { dictionary: null, kind: 'text' },
    { title: '合计', kind: 'money' },
  ]);
});
