import { expect, test } from 'vitest';
import type { ImportPlan } from '../../api/resource';
import { fieldOf, remap } from './remap';

const columns = [
  { header: '机器编号', field: 'sn', sample: 'A1' },
  { header: '序列', field: null, sample: 'B1' },
  { header: 'constructor', field: null, sample: null },
];
const plan: ImportPlan = { uploadId: '1', mode: 'insert', mapping: {}, defaults: { remark: '旧' } };

test('a field given to another column leaves the one that had it', () => {
  const next = remap(plan, columns, '序列', 'sn');
  expect(columns.map((column) => fieldOf(column, next))).toEqual(['', 'sn', '']);
});

test('a field that gains a column loses its default', () => {
  expect(remap(plan, columns, '序列', 'remark').defaults).toEqual({});
});

test('ignoring a column touches no other', () => {
  expect(remap(plan, columns, '机器编号', '').mapping).toEqual({ 机器编号: '' });
});
