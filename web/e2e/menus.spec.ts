import { expect, type Page } from '@playwright/test';
import type { MenuNode } from '../src/api/types';
import { test } from './support/fixtures';
import { startSite } from './support/standIns';
import { button, enter, heading, listRows, mainMenu, row, shoot, tab, tabs } from './support/ui';

type Item = Partial<Omit<MenuNode, 'meta'>> & { meta?: Partial<MenuNode['meta']> };

const FOLDER = 'layouts/RouteView';
const FRAME = 'layouts/IframePageView';

function item(title: string, path: string, { meta, ...rest }: Item) {
  const flags = { keepAlive: true, internalOrExternal: false };
  return { id: path, name: path, path, route: '1', ...rest, meta: { title, ...flags, ...meta } };
}

/** Adds to the server's menu, in the wire format, so that every flag of that format can be tried. */
function extendMenu(page: Page, children: object[]) {
  return page.route(/getUserPermissionByToken/, async (route) => {
    const json = await (await route.fetch()).json();
    json.result.menu.push({ ...item('扩展', '/extra', { component: FOLDER }), children });
    await route.fulfill({ json });
  });
}

const link = (page: Page, name: string) => mainMenu(page).getByRole('link', { name, exact: true });

test('a page four levels deep is kept alive, unless its item says not to be', async ({
  page,
  admin,
}) => {
  await admin.addParts(12);
  const parts = { component: 'modules/online/cgform/auto/OnlCgformAutoList' };
  const folder = (title: string, path: string, children: object[]) => ({
    ...item(title, path, { component: FOLDER }),
    children,
  });
  await extendMenu(page, [
    folder('华东', '/extra/east', [
      folder('上海', '/extra/east/shanghai', [
        item('常驻', '/online/cgformList/product/part', parts),
        item('即用即弃', '/online/cgformTreeList/product/part', {
          ...parts,
          meta: { keepAlive: false },
        }),
        item('隐藏', '/extra/hidden', { component: 'no/Such', hidden: true }),
        item('无路由', '/extra/unrouted', { ...parts, route: '0', hidden: true }),
        item('无权限', '/extra/guarded', { ...parts, meta: { permissionList: ['no:such'] } }),
      ]),
    ]),
  ]);
  await enter(page, admin, '/extra');
  await expect(page.getByRole('navigation', { name: '当前位置' })).toHaveText(
    '首页/扩展/华东/上海/常驻',
  );
  await expect(mainMenu(page).getByRole('link')).toHaveText(['首页', '常驻', '即用即弃']);
  await page.getByRole('searchbox').fill('滤网');
  await expect(page).toHaveURL(/keyword/);
  await page.getByRole('listitem', { name: '2', exact: true }).click();
  await row(page, 'P-01').getByRole('checkbox').check();
  await shoot(page, 'deep-menu');

  await link(page, '即用即弃').click();
  await row(page, 'P-12').getByRole('checkbox').check();
  await link(page, '常驻').click();
  await expect(page.getByRole('searchbox')).toHaveValue('滤网');
  await expect(listRows(page)).toHaveCount(2);
  await expect(row(page, 'P-01').getByRole('checkbox')).toBeChecked();
  await tab(page, '即用即弃').click();
  await expect(row(page, 'P-12').getByRole('checkbox')).not.toBeChecked();

  await page.goto('/extra/hidden');
  await expect(page.getByText('MODULE_NOT_FOUND')).toBeVisible();
  for (const path of ['/extra/unrouted', '/extra/guarded']) {
    await page.goto(path);
    await expect(page).toHaveURL('/404');
  }
});

test('another site opens in a frame or a new window, with named values but never the token', async ({
  page,
  admin,
}) => {
  const asked: string[] = [];
  const { origin } = await startSite(({ url = '' }, response) => {
    asked.push(url);
    response.setHeader('Content-Type', 'text/html; charset=utf-8');
    response.end('<input aria-label="便签">');
  });
  const board = `${origin}/board?user={{username}}&token=$\{token}`;
  await extendMenu(page, [
    item('看板', 'b0a2d', { component: FRAME, meta: { url: board } }),
    item('官网', '51e7e', {
      component: FRAME,
      meta: { url: `${origin}/site`, internalOrExternal: true },
    }),
  ]);
  await enter(page, admin, '/');
  await mainMenu(page).getByRole('menuitem', { name: '扩展' }).click();
  await link(page, '看板').click();
  const note = page.frameLocator('iframe[title="看板"]').getByLabel('便签');
  await note.fill('还在');
  await shoot(page, 'frame');
  await tab(page, '首页').click();
  await expect(heading(page, /好，/)).toBeVisible();
  await tab(page, '看板').click();
  await expect(note).toHaveValue('还在');
  expect(asked).toContain('/board?user=boss&token=');

  async function expectWindow(address: string, open: () => Promise<void>) {
    const [opened] = await Promise.all([page.context().waitForEvent('page'), open()]);
    await expect(opened).toHaveURL(origin + address);
    await opened.close();
  }
  await expectWindow('/site', () => link(page, '官网').click());
  await button(page, '搜索菜单').click();
  await page.getByRole('combobox', { name: '搜索菜单' }).fill('看板');
  await expectWindow('/board?user=boss&token=', () => page.keyboard.press('Enter'));
  await expect(tabs(page)).toHaveText(['首页', '看板']);
});
