import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';

const table = readFileSync('../docs/specification.md', 'utf8').replace(/^[^|].*$/gm, '');
const named = (pattern: RegExp) => [...table.matchAll(pattern)].map(([, name = '']) => name);

function sources(folder: string, ending: string): string {
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' });
  const texts = files.filter((file) => file.endsWith(ending));
  return texts.map((file) => readFileSync(`${folder}/${file}`, 'utf8')).join('\n');
}

test('every test that the specification’s table names exists', () => {
  const [browser, api] = [sources('e2e', '.spec.ts'), sources('../platform/server/tests', '.rs')];
  const kinds: [string[], (name: string) => boolean][] = [
    [named(/“(.+?)”/g), (name) => browser.includes(`test('${name}'`)],
    [named(/`\w+::(\w+)`/g), (name) => api.includes(`fn ${name}(`)],
    [named(/`([\w/]+\.test\.ts)`/g), (name) => existsSync(`src/${name}`)],
  ];
  for (const [names, exists] of kinds) {
    expect(names).not.toEqual([]);
    expect(names.filter((name) => !exists(name))).toEqual([]);
  }
});
