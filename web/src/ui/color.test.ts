import { expect, test } from 'vitest';
import { contrastWithWhite, legible, PRESET_COLORS, textOn } from './color';

test.each([...PRESET_COLORS.map(({ color }) => color), '#ffff00', '#ffffff'])(
  'links in the theme %s can be read on white',
  (color) => {
    expect(contrastWithWhite(legible(color))).toBeGreaterThanOrEqual(4.5);
  },
);

test('a colour that is dark enough is left alone', () => {
  expect(legible('#2f54eb')).toBe('#2f54eb');
});

test('a yellow button has dark text, and a blue one white', () => {
  expect(contrastWithWhite(textOn('#ffe600'))).toBeGreaterThan(10);
  expect(textOn('#1890ff')).toBe('#ffffff');
});
