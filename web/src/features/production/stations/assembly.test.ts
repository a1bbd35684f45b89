import { expect, test } from 'vitest';
import { type Assembly, withScan } from './assembly';

const part = (code: string, id: string, supplierLot: string) => ({
  code,
  name: code,
  unit: '个',
  quantity: 1,
  lots: [{ id, no: `PC${id}`, supplierLot, quantity: 5 }],
});
const parts = [
  part('MOTOR', '1', '860000000000009'),
  part('SEAL', '2', 'B7'),
  part('LID', '3', 'B7'),
];
const assembly: Assembly = {
  plan: { id: '9', sn: 'M1', orderNo: null, bom: null, warehouse: null, parts },
  lots: {},
};

test('a code is known by its shape, unless a lot has it', () => {
  expect(withScan(assembly, '490154203237518')).toMatchObject({
    work: { imei: '490154203237518' },
  });
  expect(withScan(assembly, '898600a1234567890123')).toMatchObject({
    work: { iccid: '898600a1234567890123' },
  });
  expect(withScan(assembly, '860000000000009')).toEqual({
    work: { ...assembly, lots: { MOTOR: '1' } },
  });
  expect(withScan(assembly, 'pc3')).toMatchObject({ work: { lots: { LID: '3' } } });
});

test('nothing is guessed from a code that fits several lots, or none', () => {
  for (const code of ['B7', 'M2']) expect(withScan(assembly, code)).toHaveProperty('mistake');
});
