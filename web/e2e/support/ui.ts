import { expect, type Locator, type Page } from '@playwright/test';
import type { Session } from '../../src/api/session';
import { type Api, PASSWORD } from './api';

type Scope = Page | Locator;

export const button = (scope: Scope, name: string) =>
  scope.getByRole('button', { name, exact: true });
export const checkbox = (scope: Scope, name: string) =>
  scope.getByRole('checkbox', { name, exact: true });
export const field = (scope: Scope, label: string) => scope.getByLabel(label, { exact: true });
export const dialog = (page: Page, name: string | RegExp) => page.getByRole('dialog', { name });
export const heading = (page: Page, name: string | RegExp) =>
  page.getByRole('heading', { level: 1, name });
/** A list's rows are cards at phone width. */
const rowsIn = (scope: Scope) =>
  scope.getByRole('row').or(scope.locator('li[data-row-key]:visible'));
export const row = (scope: Scope, text: string) => rowsIn(scope).filter({ hasText: text });
export const mainMenu = (page: Page) => page.getByRole('navigation', { name: '主菜单' });
export const tabs = (page: Page) =>
  page.getByRole('navigation', { name: '已打开的页面' }).getByRole('link');
export const tab = (page: Page, title: string) => tabs(page).filter({ hasText: title });

/** The rows of the list that is showing, less its header. */
export const listRows = (page: Page) =>
  rowsIn(page.getByRole('main')).and(page.locator('[data-row-key]'));

/** Open tabs keep their lists in the document, hidden. */
export const listTotal = (page: Page) => page.getByText(/^共 .+ 条$/).filter({ visible: true });

export async function fill(scope: Scope, values: Record<string, string>): Promise<void> {
  for (const [label, value] of Object.entries(values)) await field(scope, label).fill(value);
}

/** Picks from a select. Its visible options have no role: antd mirrors them in a hidden list. */
export async function choose(scope: Locator, label: string, option: string): Promise<void> {
  const select = scope.getByRole('combobox', { name: label });
  await select.click();
  // A long list renders only its first options, so narrow it where that is possible.
  if (await select.isEditable()) await select.fill(option);
  const list = scope.page().locator('.ant-select-dropdown:visible');
  const matches = list.getByTitle(option);
  await expect(matches.first()).toBeVisible();
  const whole = list.getByTitle(option, { exact: true });
  await ((await whole.count()) > 0 ? whole : matches).click();
  await select.blur();
  await expect(list).toHaveCount(0);
}

export async function save(form: Locator, label = '保存'): Promise<void> {
  await button(form, label).click();
  await expect(form).toBeHidden();
}

/** Runs a row's action, wherever there was room for it. */
export async function act(line: Locator, action: string): Promise<void> {
  const inMenu = line.page().getByRole('menuitem', { name: action, exact: true });
  const target = button(line, action).or(inMenu);
  await expect(line).toBeVisible();
  // A row that is being refreshed may still offer the actions of its last state.
  await expect(async () => {
    if (!(await target.isVisible())) await button(line, '更多操作').click({ timeout: 3_000 });
    await target.waitFor({ timeout: 3_000 });
  }).toPass({ timeout: 20_000 });
  await target.click();
}

export async function openFromMenu(page: Page, title: string): Promise<void> {
  await button(page, '搜索菜单').click();
  await page.getByRole('combobox', { name: '搜索菜单' }).fill(title);
  await page.keyboard.press('Enter');
  await expect(heading(page, title)).toBeVisible();
}

export async function userMenu(page: Page, item: string): Promise<void> {
  await page.getByRole('button', { name: /^欢迎您/ }).click();
  await page.getByRole('menuitem', { name: item }).click();
}

export async function signIn(page: Page, username: string, password = PASSWORD): Promise<void> {
  await fill(page, { 账号: username, 密码: password });
  await button(page, '登录').click();
}

/** Opens a page with a session made through the API, for tests that are not about signing in. */
export async function enter(page: Page, user: Api, path: string): Promise<void> {
  const { token, tenantId, userId } = user;
  const session: Session = { token, tenantId, userId, expiresAt: Date.now() + 3_600_000 };
  await page.goto('/favicon.svg');
  await page.evaluate(
    (stored) => localStorage.setItem('Access-Token', stored),
    JSON.stringify(session),
  );
  await page.goto(path);
}

/** Waits out antd's animations, which start a few frames after the click. */
export async function settle(page: Page): Promise<void> {
  await expect(page.locator('[class*="-appear"], [class*="-enter"]')).toHaveCount(0);
}

export async function shoot(page: Page, name: string): Promise<void> {
  await settle(page);
  await page.screenshot({
    path: `test-results/screens/${name}.png`,
    animations: 'disabled',
    style: '.ant-message { display: none !important }',
  });
}

/** Takes a screenshot at the present size, and another at a phone's, where the page must fit. */
export async function shootBothWidths(page: Page, name: string): Promise<void> {
  const before = page.viewportSize();
  await shoot(page, name);
  await page.setViewportSize({ width: 375, height: 740 });
  await expect.poll(() => page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
  await shoot(page, `phone-${name}`);
  if (before) await page.setViewportSize(before);
}
