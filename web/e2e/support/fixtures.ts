import { type BrowserContext, test as base, expect, type Page } from '@playwright/test';
import { Api, ORIGIN } from './api';

interface Fixtures {
  /** The admin of a tenant made for this test alone. */
  admin: Api;
  /** Console errors that the test provokes on purpose. Any other fails it. */
  expectedErrors: RegExp[];
  /** Opens a page in another browser profile, for a second person. */
  newVisitor: () => Promise<Page>;
  watchConsole: (context: BrowserContext) => void;
}

export const test = base.extend<Fixtures>({
  baseURL: ORIGIN,
  admin: async ({ baseURL: _ }, use) => use(await Api.newTenant()),
  expectedErrors: async ({ baseURL: _ }, use) => use([]),

  watchConsole: async ({ expectedErrors }, use) => {
    const errors: string[] = [];
    await use((context) => {
      context.on('console', (line) => line.type() === 'error' && errors.push(line.text()));
      context.on('weberror', (event) => errors.push(String(event.error())));
    });
    expect(errors.filter((text) => !expectedErrors.some((known) => known.test(text)))).toEqual([]);
  },

  context: async ({ context, watchConsole }, use) => {
    watchConsole(context);
    await use(context);
  },

  newVisitor: async ({ browser, watchConsole }, use) => {
    const contexts: BrowserContext[] = [];
    await use(async () => {
      const context = await browser.newContext();
      contexts.push(context);
      watchConsole(context);
      return context.newPage();
    });
    for (const context of contexts) await context.close();
  },
});
