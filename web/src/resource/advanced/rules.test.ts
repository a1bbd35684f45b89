import { expect, test } from 'vitest';
import { fromFilter, toFilter } from './rules';

const rule = { field: 'sn', rule: 'like', val: '100%"' };

test('a query reads back as it was written, less its unfinished rules', () => {
  const { superQueryParams = '', superQueryMatchType = '' } = toFilter({
    rules: [rule, { ...rule, val: ' ' }],
    match: 'or',
  });
  expect(fromFilter({ superQueryParams, superQueryMatchType })).toEqual({
    rules: [rule],
    match: 'or',
  });
});

test('a query with no finished rule clears the parameters', () => {
  expect(Object.values(toFilter({ rules: [], match: 'or' }))).toEqual([undefined, undefined]);
});

test.each(['[{', '{}', '[null]', '[{"field":"sn"}]'])('%s reads as no rules', (text) => {
  expect(fromFilter({ superQueryParams: text }).rules).toEqual([]);
});
