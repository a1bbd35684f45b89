import { expect, type Page } from '@playwright/test';
import { test } from './support/fixtures';
import { button, dialog, enter, heading, shoot } from './support/ui';

const notification = (page: Page, text: string) =>
  page.getByRole('alert').filter({ hasText: '系统提示' }).getByText(text, { exact: true });

/** Has the server's next answers to these calls be this refusal. */
async function refuse(page: Page, calls: RegExp, status: number, message: string) {
  await page.unroute(calls);
  const json = { success: false, code: status, message, result: null };
  await page.route(calls, (route) => route.fulfill({ status, json }));
}

const PARTS = /product\/part\/list/;

test.beforeEach(({ expectedErrors }) => {
  expectedErrors.push(/the server responded with a status of/);
});

test('each HTTP error is announced in its own words', async ({ page, admin }) => {
  await enter(page, admin, '/product/part');
  await expect(page.getByText('还没有配件')).toBeVisible();
  for (const [status, sent, shown] of [
    [403, '', '拒绝访问'],
    [404, 'Not Found', '很抱歉，资源未找到！'],
    [504, 'Gateway Timeout', '网络超时'],
    [500, 'NullPointerException', '服务器错误，请稍后重试'],
    [429, '操作太频繁', '操作太频繁'],
  ] as const) {
    await refuse(page, PARTS, status, sent);
    await button(page, '刷新列表').press('Enter');
    await expect(notification(page, shown)).toBeVisible();
  }
});

test('a 401 signs out by itself, and an expired token in a 500 asks first', async ({
  page,
  admin,
}) => {
  const login = '/user/login?redirect=%2Fproduct%2Fpart%3FpageSize%3D20';
  await refuse(page, PARTS, 401, 'Token失效，请重新登录');
  await enter(page, admin, '/product/part?pageSize=20');
  await expect(notification(page, '未授权，请重新登录')).toBeVisible();
  await expect(page).toHaveURL(login);

  await refuse(page, PARTS, 500, 'Token失效，请重新登录');
  await enter(page, admin, '/product/part?pageSize=20');
  const expired = dialog(page, '登录已过期');
  await expect(expired).toContainText('很抱歉，登录已过期，请重新登录');
  await shoot(page, 'expired');
  await button(expired, '重新登录').click();
  await expect(page).toHaveURL(login);
});

test('an empty menu signs the user out, and a failed sign-out still ends the session here', async ({
  page,
  admin,
}) => {
  await page.route(/getUserPermissionByToken/, (route) =>
    route.fulfill({ json: { success: true, message: '', result: { menu: [] } } }),
  );
  await enter(page, admin, '/product/part');
  await expect(page).toHaveURL('/user/login?redirect=%2Fproduct%2Fpart');
  await expect(page.getByRole('alert')).toContainText(
    'getPermissionList: permissions must be a non-null array !',
  );

  await page.unrouteAll();
  await refuse(page, /sys\/logout/, 503, '正在维护');
  await enter(page, await admin.signIn('boss'), '/');
  await button(page, '退出登录').click();
  await button(dialog(page, '提示'), '确定').click();
  await expect(heading(page, '登录')).toBeVisible();
  await expect(page.getByRole('alert')).toContainText('正在维护');
  await page.goto('/');
  await expect(heading(page, '登录')).toBeVisible();
});

test('a page that is not granted is 403, and one that does not exist is 404', async ({
  page,
  admin,
}) => {
  await admin.addUser('wangfang', '王芳');
  const user = await admin.signIn('wangfang');
  for (const path of ['/machine/list', '/message/announcements']) {
    await enter(page, user, path);
    await expect(page.getByRole('main')).toContainText('403 无权访问');
    await expect(page).toHaveURL(path);
  }
  await shoot(page, '403');
  await page.goto('/message/nothing');
  await expect(page.getByRole('main')).toContainText('404 页面不存在');
});

test('a style sheet that fails to arrive, or a script that never does, is named', async ({
  page,
  admin,
  expectedErrors,
}) => {
  expectedErrors.push(/ERR_FAILED/, /ChunkLoadError/);
  await page.clock.install();
  await page.route('**/assets/BusinessPage-*.css', (route) => route.abort());
  await enter(page, admin, '/settings/business');
  await expect(page.getByText('CSS_CHUNK_LOAD_FAILED')).toBeVisible();

  await page.route('**/assets/InboxPage-*.js', () => {});
  const asked = page.waitForRequest(/InboxPage/);
  await page.goto('/isps/userAnnouncement', { waitUntil: 'commit' });
  await asked;
  await page.clock.fastForward(120_000);
  await expect(page.getByText('ChunkLoadError')).toBeVisible();
});
