import type { Filter } from '../../api/rows';
import type { FieldDescription } from '../../api/types';

/** One item of `superQueryParams`. */
export interface Rule {
  field: string;
  rule: string;
  val: string;
}

export interface AdvancedQuery {
  rules: Rule[];
  match: 'and' | 'or';
}

export const MOST_RULES = 20;

const EQUALITY = { eq: '等于', ne: '不等于' };
const ORDER = { gt: '大于', ge: '大于等于', lt: '小于', le: '小于等于' };
const ORDER_IN_TIME = { ge: '不早于', gt: '晚于', le: '不晚于', lt: '早于' };
const TEXT = { like: '包含', right_like: '开头是', left_like: '结尾是' };
const ANY_OF = { in: '是其中之一' };

/** The rules that make sense for a field, with their names. The first is the usual one. */
export function rulesFor({ kind }: FieldDescription): Record<string, string> {
  switch (kind) {
    case 'boolean':
      return { eq: '等于' };
    case 'choice':
    case 'link':
      return { ...EQUALITY, ...ANY_OF };
    case 'choices':
    case 'links':
      return { eq: '含有', ne: '不含', in: '含有其中之一' };
    case 'integer':
    case 'money':
      return { ...EQUALITY, ...ORDER };
    case 'date':
    case 'time':
      return { ...ORDER_IN_TIME, ...EQUALITY };
    default:
      return { ...TEXT, ...EQUALITY, ...ANY_OF };
  }
}

/** Reads a list's parameters, which may come from an address that someone has mangled. */
export function fromFilter({ superQueryParams, superQueryMatchType }: Filter): AdvancedQuery {
  const match = superQueryMatchType === 'or' ? 'or' : 'and';
  try {
    const items: Partial<Rule>[] = JSON.parse(superQueryParams ?? '[]');
    const rules = items.flatMap(({ field, rule, val }) =>
      field && rule && val != null ? [{ field: `${field}`, rule: `${rule}`, val: `${val}` }] : [],
    );
    return { rules, match };
  } catch {
    return { rules: [], match };
  }
}

/** Rules that have no value yet are left out. */
export function toFilter({ rules, match }: AdvancedQuery) {
  const complete = rules
    .map(({ field, rule, val }) => ({ field, rule, val: val.trim() }))
    .filter(({ val }) => val);
  return {
    superQueryParams: complete.length > 0 ? JSON.stringify(complete) : undefined,
    superQueryMatchType: complete.length > 0 ? match : undefined,
  };
}
