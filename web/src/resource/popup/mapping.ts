import type { Values } from '../../api/rows';

export interface Mapping {
  /** The report's code. */
  code: string;
  /** The report's fields to take, joined by commas. */
  orgFields: string;
  /** The form's fields to put them in: as many, in the same order. */
  destFields: string;
}

const namesIn = (csv: string) =>
  csv
    .split(',')
    .map((name) => name.trim())
    .filter(Boolean);

export function mappingProblem({ code, orgFields, destFields }: Mapping): string | undefined {
  const [from, to] = [namesIn(orgFields), namesIn(destFields)];
  if (!code || from.length === 0 || to.length === 0) return 'popup参数未正确配置!';
  if (from.length !== to.length) return 'popup参数未正确配置,原始值和目标值数量不一致!';
  return undefined;
}

/** Each destination's value: that of every row, joined by commas. No rows clear them all. */
export function mapRows({ orgFields, destFields }: Mapping, rows: Values[]) {
  const sources = namesIn(orgFields);
  return Object.fromEntries(
    namesIn(destFields).map((name, place) => [
      name,
      rows.map((row) => row[sources[place] ?? '']).join(),
    ]),
  );
}
