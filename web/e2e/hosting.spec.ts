import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, type Page } from '@playwright/test';
import { Api, ORIGIN } from './support/api';
import { test } from './support/fixtures';
import {
  act,
  button,
  checkbox,
  choose,
  dialog,
  enter,
  field,
  fill,
  heading,
  openFromMenu,
  row,
  save,
  shoot,
} from './support/ui';

const DAY_MS = 86_400_000;

const card = (page: Page, name: string) => page.getByRole('region', { name, exact: true });

/** Also checks that nothing sticks out of a phone's screen. */
async function shootBoth(page: Page, name: string): Promise<void> {
  const desktop = page.viewportSize();
  await shoot(page, name);
  await page.setViewportSize({ width: 390, height: 844 });
  await expect.poll(() => page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  await shoot(page, `${name}-phone`);
  if (desktop) await page.setViewportSize(desktop);
}

test('a package bounds a tenant’s menu and users, and both sides see the usage', async ({
  page,
  admin,
  newVisitor,
}) => {
  test.setTimeout(180_000);
  const name = `门店版 ${admin.code}`;
  await enter(page, await Api.superAdmin(), '/platform/package');
  await button(page, '新增').first().click();
  const form = dialog(page, '新增套餐');
  await fill(form, { 套餐名称: name, 用户上限: '2', 机器上限: '500' });
  await save(form);
  const features = dialog(page, /的功能$/);
  await features.getByRole('radio', { name: '自选功能' }).check();
  await checkbox(features, '机器产品').uncheck();
  await checkbox(features.getByRole('group', { name: '机器管理' }), '导入').uncheck();
  await shootBoth(page, 'package-features');
  await save(features);
  await expect(row(page, name)).toContainText('自选');
  await shoot(page, 'packages');

  await page.goto(`/system/tenant?keyword=${admin.code}`);
  await act(row(page, admin.code), '编辑');
  const tenant = dialog(page, /^编辑/);
  await choose(tenant, '套餐', name);
  await shoot(page, 'tenant-edit');
  await save(tenant);
  await expect(row(page, admin.code)).toContainText(name);

  await admin.addUser('wangfang', '王芳');
  await expect(admin.addUser('lilei', '李雷')).rejects.toThrow('上限（2 个）');
  const boss = await newVisitor();
  await enter(boss, admin, '/machine/list');
  await expect(button(boss, '导出')).toBeVisible();
  await expect(button(boss, '导入')).toHaveCount(0);
  await openFromMenu(boss, '套餐与用量');
  await expect(card(boss, '用户')).toContainText('上限 2，已不能再添加');
  await expect(card(boss, '功能')).toContainText('机器产品（未包含）');
  await expect(card(boss, '功能')).toContainText('机器管理（不含导入）');
  await shootBoth(boss, 'plan');

  await openFromMenu(page, '租户用量');
  await button(page, '重新统计').click();
  await expect(page.getByText('用量已更新')).toBeVisible({ timeout: 60_000 });
  const usage = row(page, name).filter({ visible: true });
  await expect(usage).toContainText('2 / 2');
  await shoot(page, 'usage');
  await act(usage, '明细');
  await expect(card(page, '机器')).toContainText('上限 500');
  await shoot(page, 'usage-detail');
});

test('a term’s end is announced, closes the tenant with a clear page, and is renewed', async ({
  page,
  newVisitor,
  expectedErrors,
}) => {
  test.setTimeout(180_000);
  expectedErrors.push(/403/);
  const admin = await Api.newTenant({
    endDate: new Date(Date.now() + 5 * DAY_MS).toISOString(),
    copyright: '© 2026 晨光食品有限公司',
    filingNumber: '浙ICP备2026000001号',
  });
  const platform = await Api.superAdmin();
  const boss = await newVisitor();
  await enter(boss, admin, '/machine/list');
  await expect(boss.getByRole('status').filter({ hasText: '还剩 5 天' })).toBeVisible();
  await expect(boss.getByRole('contentinfo')).toContainText('晨光食品有限公司');
  await shootBoth(boss, 'term-warning');

  await platform.call('PUT', 'sys/tenant/edit', { id: admin.tenantId, endDate: '2020-05-01' });
  await button(boss, '刷新列表').click();
  await expect(boss.getByRole('alert')).toContainText('服务已于 2020-05-01 23:59:59 到期');
  await boss.reload();
  await expect(button(boss, '重新检查')).toBeVisible();
  await shootBoth(boss, 'expired');

  const visitor = await newVisitor();
  await visitor.goto(`/user/login?tenant=${admin.code}`);
  await expect(visitor.getByRole('alert')).toContainText('服务已到期');
  await expect(visitor.getByRole('link', { name: '浙ICP备2026000001号' })).toBeVisible();
  await shoot(visitor, 'expired-login');
  await visitor.getByRole('link', { name: '登录其他企业' }).click();
  await expect(field(visitor, '企业代码')).toHaveValue('');

  await enter(page, platform, `/system/tenant?keyword=${admin.code}`);
  await expect(row(page, admin.code)).toContainText('已到期');
  await shootBoth(page, 'tenant-expired');
  await act(row(page, admin.code), '续期');
  await fill(dialog(page, /^续期/), { 续期月数: '12' });
  await save(dialog(page, /^续期/), '续期');
  await expect(row(page, admin.code)).toContainText('服务中');
  await boss.reload();
  await expect(heading(boss, '机器管理')).toBeVisible();

  await platform.call('POST', 'sys/tenant/suspend', { id: admin.tenantId });
  await boss.reload();
  await expect(boss.getByRole('alert')).toContainText('该企业已停用');
  await platform.call('POST', 'sys/tenant/resume', { id: admin.tenantId });
  await button(boss, '重新检查').click();
  await expect(heading(boss, '机器管理')).toBeVisible();
});

test('a super-admin allows a host, routes to it, tries the route and turns it off', async ({
  page,
}) => {
  test.setTimeout(180_000);
  const upstream = createServer(({ url }, response) => response.end(`upstream saw ${url}`));
  await once(upstream.listen(0, '127.0.0.1').unref(), 'listening');
  const { port } = upstream.address() as AddressInfo;
  const call = () => fetch(`${ORIGIN}/gateway/erp/orders/42`);

  await enter(page, await Api.superAdmin(), '/platform/gateway');
  await shoot(page, 'gateway-empty');
  await page.getByRole('link', { name: '「允许的主机」' }).click();
  await expect(heading(page, '允许的主机')).toBeVisible();
  await button(page, '新增').first().click();
  const host = dialog(page, '新增主机');
  await fill(host, { 主机: '127.0.0.1', 端口: String(port) });
  await choose(host, '用途', '网关');
  await save(host);
  await shoot(page, 'allowed-hosts');

  await openFromMenu(page, '网关路由');
  await button(page, '新增').click();
  const form = dialog(page, '新增路由');
  await fill(form, {
    目标地址: `http://127.0.0.1:${port}/api`,
    名称: 'ERP 订单',
    '条件 1 的参数 1': 'erp/**',
  });
  await button(form, '添加过滤器').click();
  await form.getByRole('combobox', { name: '过滤器 2 的类型' }).click();
  await page.locator('.ant-select-dropdown:visible').getByTitle('设置请求头').click();
  await fill(form, { '过滤器 2 的参数 1': 'X-Erp-Key', '过滤器 2 的参数 2': 'k-7f3a9c' });
  await form.getByRole('checkbox', { name: /^公开/ }).check();
  await button(form, '保存').click();
  await expect(form.getByRole('alert')).toContainText('需要以 / 开头的路径');
  await shootBoth(page, 'gateway-form');
  await fill(form, { '条件 1 的参数 1': '/erp/**, /mes/**' });
  await save(form);
  await expect(row(page, 'ERP 订单')).toContainText('X-Erp-Key, ******');
  await shootBoth(page, 'gateway');
  await act(row(page, 'ERP 订单'), '编辑');
  await save(dialog(page, /^编辑/));
  expect(await (await call()).text()).toBe('upstream saw /api/orders/42');

  await button(page, '测试').click();
  const tester = dialog(page, '测试路由');
  await fill(tester, { 路径: '/mes/lines?all=1' });
  await checkbox(tester, '真的发给目标服务').check();
  await button(tester, '开始测试').click();
  await expect(card(page, '收到的响应')).toContainText('upstream saw /api/lines?all=1');
  await shoot(page, 'gateway-tester');
  await page.keyboard.press('Escape');

  const enabled = page.getByRole('switch', { name: '启用ERP 订单' });
  await enabled.click();
  await expect(enabled).not.toBeChecked();
  expect((await call()).status).toBe(404);
  await act(row(page, 'ERP 订单'), '删除');
  await save(dialog(page, '删除确认'), '删除');
  await expect(page.getByText('还没有路由')).toBeVisible();
  upstream.close();
});

test('the monitor charts this server’s own figures', async ({ page }) => {
  test.setTimeout(120_000);
  await enter(page, await Api.superAdmin(), '/platform/monitor');
  const memory = page.getByRole('img', { name: /^进程内存。常驻内存：.*\d MB/ });
  await expect(memory.locator('svg')).toBeVisible();
  await shootBoth(page, 'monitor-node');

  const views = [
    ['请求', '最近的请求', /GET sys\//],
    ['连接池', '各集群', 'main'],
    ['缓存', '各缓存（自启动以来）', '登录用户'],
    ['任务', '排队中', /\d/],
  ] as const;
  for (const [index, [tab, title, content]] of views.entries()) {
    await page.getByRole('tab', { name: tab, exact: true }).click();
    await expect(card(page, title)).toContainText(content);
    await shootBoth(page, `monitor-${index}`);
  }
});
