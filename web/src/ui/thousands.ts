/** Groups the whole part of a number. It works on digits, so a long decimal loses none. */
export function withThousands(number: number | string): string {
  return String(number).replace(/^-?\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ','));
}
