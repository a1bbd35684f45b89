import { expect, test } from 'vitest';
import { describeChart } from './chartOption';

test('a short series is read out whole, less its gaps', () => {
  const series = [
    { name: '杯数', values: [1200, null] },
    { name: '故障', values: [] },
  ];
  expect(describeChart({ categories: ['周一', '周二'], series })).toBe(
    '杯数：周一 1,200；故障：暂无数据',
  );
});

test('a long series is read out as its last value and its extremes', () => {
  const values = Array.from({ length: 20 }, (_, day) => (day === 3 ? 99 : day));
  const categories = values.map((_, day) => `${day + 1} 日`);
  expect(describeChart({ categories, series: [{ name: '杯数', values }] })).toBe(
    '杯数：20 日 19，最低 0，最高 99',
  );
});
