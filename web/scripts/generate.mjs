import { readFileSync, writeFileSync } from 'node:fs';

/** Writes a generated file, given from `web/`. With --check, fails instead if it would change. */
export function generate(path, content, script) {
  const target = new URL(`../${path}`, import.meta.url);
  if (!process.argv.includes('--check')) {
    writeFileSync(target, content);
  } else if (readFileSync(target, 'utf8') !== content) {
    console.error(`${path} is out of date. Run \`npm run ${script}\`.`);
    process.exit(1);
  }
}
