import { expect, test } from 'vitest';
import { mappingProblem, mapRows } from './mapping';
import { createRowKeys } from './rowKeys';

const mapping = { code: 'machine', orgFields: 'sn, id', destFields: 'machineSn,machineId' };

test('a picker needs its code and both field lists, of one length', () => {
  expect(mappingProblem(mapping)).toBeUndefined();
  for (const name of Object.keys(mapping)) {
    expect(mappingProblem({ ...mapping, [name]: '' })).toBe('popup参数未正确配置!');
  }
  expect(mappingProblem({ ...mapping, destFields: 'machineSn' })).toBe(
    'popup参数未正确配置,原始值和目标值数量不一致!',
  );
});

test('the values of several rows are joined, and a missing one keeps its place', () => {
  const rows = [
    { id: '1', sn: null },
    { id: '2', sn: 'B' },
  ];
  expect(mapRows(mapping, rows)).toEqual({ machineSn: ',B', machineId: '1,2' });
  expect(mapRows(mapping, [])).toEqual({ machineSn: '', machineId: '' });
});

test('a row key is the joined values cut to 50 characters', () => {
  const [row] = createRowKeys()([{ id: 7, name: '豆'.repeat(60) }]);
  expect(row?.key).toBe(`7,${'豆'.repeat(48)}`);
});

test('rows that start alike get keys of their own, which last from page to page', () => {
  const keyed = createRowKeys();
  const [first, second] = ['A', 'B'].map((sn) => ({ note: '豆'.repeat(50), sn }));
  const keysOf = (rows: (typeof first)[]) =>
    keyed(rows.map((row) => ({ ...row }))).map((row) => row.key);
  const keys = keysOf([first, second, first]);
  expect(new Set(keys).size).toBe(3);
  expect(keysOf([second])).toEqual([keys[1]]);
});
