/** What an electrical test measures, in the order that a tester shows it. */
export const READINGS = [
  { name: 'earth', label: '接地电阻', unit: 'Ω', bound: '≤' },
  { name: 'insulation', label: '绝缘电阻', unit: 'MΩ', bound: '≥' },
  { name: 'leakage', label: '泄漏电流', unit: 'mA', bound: '≤' },
] as const;

export type Reading = (typeof READINGS)[number];

/** Only for colouring: the verdict is the server's. */
export const isWithin = ({ bound }: Reading, value: number, limit: number) =>
  bound === '≤' ? value <= limit : value >= limit;
