import type { Values } from '../../api/rows';

const KEY_LENGTH = 50;

export interface KeyedRow {
  key: string;
  values: Values;
}

/**
 * A report's rows need have no id, so a row's key is its joined values, cut to 50 characters.
 * Rows that agree that far are numbered, or ticking one would tick the others. A row keeps its
 * key from page to page.
 */
export function createRowKeys(): (rows: Values[]) => KeyedRow[] {
  const keys = new Map<string, string>();
  const uses = new Map<string, number>();
  const count = (counts: Map<string, number>, name: string) => {
    const before = counts.get(name) ?? 0;
    counts.set(name, before + 1);
    return before;
  };

  return (rows) => {
    const twins = new Map<string, number>();
    return rows.map((values) => {
      const content = JSON.stringify(values);
      const identity = `${count(twins, content)}${content}`;
      let key = keys.get(identity);
      if (key === undefined) {
        const start = Object.values(values).join().slice(0, KEY_LENGTH);
        const earlier = count(uses, start);
        key = earlier === 0 ? start : `${start}#${earlier}`;
        keys.set(identity, key);
      }
      return { key, values };
    });
  };
}
