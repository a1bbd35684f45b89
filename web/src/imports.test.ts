import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { expect, test } from 'vitest';

/** What each layer may import besides itself. Each feature is a layer of its own. */
const MAY_IMPORT: Record<string, string[]> = {
  app: ['features', 'resource', 'api', 'ui'],
  features: ['resource', 'api', 'ui'],
  resource: ['api', 'ui'],
  api: [],
  ui: [],
};

function isAllowed(importer: string, imported: string): boolean {
  const [fromLayer = '', fromArea] = importer.split(sep);
  const [toLayer = '', toArea] = imported.split(sep);
  if (fromLayer === toLayer) return fromLayer !== 'features' || fromArea === toArea;
  return MAY_IMPORT[fromLayer]?.includes(toLayer) ?? false;
}

const root = import.meta.dirname;
const files = readdirSync(root, { recursive: true, encoding: 'utf8' }).filter((file) =>
  /\.tsx?$/.test(file),
);
const imports = files.flatMap((file) =>
  [...readFileSync(join(root, file), 'utf8').matchAll(/(?:from|import)[ (]'(\.[^']*)'/g)].map(
    ([, path = '']) => ({ file, imported: relative(root, join(root, dirname(file), path)) }),
  ),
);

test('imports run one way: app → features → resource → api, ui', () => {
  expect(imports.length).toBeGreaterThan(files.length);
  expect(imports.filter(({ file, imported }) => !isAllowed(file, imported))).toEqual([]);
});

test.each([
  ['ui/Page.tsx', 'api/client'],
  ['resource/ResourceList.tsx', 'features/auth/LoginPage'],
  ['features/system/roles/api.ts', 'features/auth/safeRedirect'],
  ['features/auth/LoginPage.tsx', 'app/App'],
  ['misc/helpers.ts', 'ui/Page'],
])('%s may not import %s', (importer, imported) => {
  expect(isAllowed(join(importer), join(imported))).toBe(false);
});

test('the lock file names no registry, so it installs through any mirror', () => {
  expect(readFileSync(join(root, '../package-lock.json'), 'utf8')).not.toContain('"resolved"');
});
