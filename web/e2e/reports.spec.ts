import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, type Locator, type Page } from '@playwright/test';
import type { PermissionsOut } from '../src/api/types';
import { Api } from './support/api';
import { test } from './support/fixtures';
import { downloadSheet } from './support/sheets';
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
  listRows,
  listTotal,
  mainMenu,
  openFromMenu,
  row,
  save,
  shoot,
} from './support/ui';

const DESKTOP = { width: 1440, height: 900 };
const PHONE = { width: 375, height: 740 };

/** Photographs the page at both widths. Nothing may stick out of a phone's screen. */
async function shootBoth(page: Page, name: string) {
  await shoot(page, `reports-${name}`);
  await page.setViewportSize(PHONE);
  await expect
    .poll(() => page.evaluate(() => document.documentElement.scrollWidth))
    .toBe(PHONE.width);
  await shoot(page, `reports-${name}-phone`);
  await page.setViewportSize(DESKTOP);
}

const rowsIn = (scope: Locator) => scope.locator('tr[data-row-key]');

test('a report is designed with a preview, then filtered and exported', async ({ page, admin }) => {
  await admin.addParts(12);
  await enter(page, admin, '/online/cgreport');
  await button(page, '新建报表').click();
  const designer = dialog(page, '新建报表');
  await fill(designer, {
    报表名称: '配件价目',
    报表编码: 'price_list',
    SQL: 'SELECT code\nFROM parts',
  });
  await expect(designer.getByText(/没有这张表或视图.*第 2 行/)).toBeVisible();

  await field(designer, 'SQL').fill(
    'SELECT code, name, status, price_fen\nFROM part\nORDER BY code',
  );
  const preview = designer.getByRole('region', { name: '预览' });
  await expect(rowsIn(preview).first()).toHaveText(/P-01.*滤网 1 号.*启用.*¥1\.00/);
  await expect(field(designer, 'price_fen 的标题')).toHaveValue('售价');
  await field(designer, 'name 的标题').fill('品名');
  await choose(designer, 'name 的查询条件', '单值');
  await choose(designer, 'price_fen 的查询条件', '范围');
  await expect(field(preview, '售价从')).toBeVisible();
  await shootBoth(page, 'designer');
  await save(designer);
  await expect(row(page, '配件价目')).toContainText('本企业的数据');
  await shootBoth(page, 'list');

  await act(row(page, '配件价目'), '查看');
  await expect(heading(page, '配件价目')).toBeVisible();
  await expect(listTotal(page)).toHaveText('共 12 条');
  await fill(page.getByRole('search'), { 品名: '滤网 1', 售价从: '10.5' });
  await button(page, '查询').click();
  await expect(listRows(page)).toHaveText([/P-11/, /P-12/]);
  await page.reload();
  await expect(listRows(page)).toHaveCount(2);
  await shootBoth(page, 'page');
  const sheet = await downloadSheet(page, button(page, '导出'), '品名');
  expect(sheet.rows[0]).toEqual({ 配件编码: 'P-11', 品名: '滤网 11 号', 状态: '启用', 售价: 11 });

  await page.goto('/online/cgreport');
  await act(row(page, '配件价目'), '设计');
  const again = dialog(page, '设计「配件价目」');
  await expect(field(again, 'name 的标题')).toHaveValue('品名');
  await field(again, '报表名称').fill('配件价目表');
  await again.getByRole('button', { name: '关闭' }).click();
  await button(page, '继续编辑').click();
  await save(again);
  await expect(row(page, '配件价目表')).toBeVisible();
});

test('a report is put in the menu, and a colleague who is granted it reads it there', async ({
  page,
  admin,
  newVisitor,
}) => {
  await admin.addParts(3);
  await admin.call('POST', 'online/cgreport/head/save', {
    name: '配件总价',
    code: 'part_total',
    statement: 'SELECT sum(price_fen) * 1000 AS total_fen FROM part',
    columns: [{ name: 'total_fen', title: '合计', kind: 'money' }],
  });
  await enter(page, admin, '/online/cgreport');
  await act(row(page, '配件总价'), '放入菜单');
  const form = dialog(page, '放入菜单');
  await field(form, '菜单名称').fill('总价一览');
  await shootBoth(page, 'menu-form');
  await save(form, '放入');
  await expect(mainMenu(page).getByText('总价一览')).toBeVisible();

  const { menu } = await admin.call<PermissionsOut>(
    'GET',
    'sys/permission/getUserPermissionByToken',
  );
  const entry = menu
    .flatMap((folder) => folder.children ?? [])
    .find(({ meta }) => meta.title === '总价一览');
  await admin.addUser('wangfang', '王芳', [
    await admin.addRole('采购员', 'buyer', [String(entry?.id)]),
  ]);
  const buyer = await newVisitor();
  await enter(buyer, await admin.signIn('wangfang'), '/');
  await openFromMenu(buyer, '总价一览');
  await expect(listRows(buyer)).toHaveText(['¥6,000.00']);
  await expect(button(buyer, '导出')).toBeHidden();
});

test('the popup picker searches, pages and fills a form with one row or several', async ({
  page,
  admin,
}) => {
  await admin.addParts(23);
  await page.clock.install();
  let reads = 0;
  page.on('request', (request) => {
    if (request.url().includes('getData/product_part')) reads++;
  });
  await enter(page, admin, '/online/cgreport');
  await button(page, '内置报表').click();
  const form = dialog(page, '内置报表');
  await choose(form, '报表', 'product_part');
  const [input, picker] = [field(form, '配件编码'), dialog(page, '配件')];
  const count = picker.getByRole('status');
  const pick = (code: string) => picker.getByRole('cell', { name: code }).click();
  async function cancel() {
    await button(picker, '取消').click();
    await expect(picker).toBeHidden();
  }

  await input.click();
  await expect(rowsIn(picker)).toHaveCount(10);
  await expect(picker).toHaveCSS('width', '1200px');
  await button(picker, '确定').click();
  await expect(page.getByText('请选择一条记录')).toBeVisible();
  await pick('P-23');
  await pick('P-22');
  await expect(count).toContainText('已选择 1 项');
  await pick('P-22');
  await expect(count).toContainText('已选择 0 项');
  await pick('P-21');
  await cancel();

  // Cancelling forgot the choice, and the rows come from the cache for 30 seconds.
  await input.press('Enter');
  await expect(count).toContainText('已选择 0 项');
  await expect(rowsIn(picker)).toHaveCount(10);
  expect(reads).toBe(1);
  await cancel();
  await page.clock.fastForward(31_000);
  await input.click();
  await expect.poll(() => reads).toBe(2);

  await expect(picker.getByRole('combobox', { name: '状态' })).toBeHidden();
  await button(picker, '展开').click();
  await choose(picker, '状态', '启用');
  await picker.getByRole('textbox', { name: '名称' }).fill('网 7');
  await button(picker, '查询').click();
  await expect(rowsIn(picker)).toHaveCount(1);
  await pick('P-07');
  await save(picker, '确定');
  await expect(input).toHaveValue('P-07');
  await expect(field(form, '名称')).toHaveValue('滤网 7 号');
  await shoot(page, 'reports-picked');

  await checkbox(form, '允许多选').check();
  await input.click();
  await pick('P-23');
  await button(count, '清空').click();
  await pick('P-20');
  await picker.getByRole('textbox', { name: '页' }).fill('3');
  await page.keyboard.press('Enter');
  await pick('P-02');
  await expect(count).toContainText('已选择 2 项');
  await picker.getByText('10 条/页').click();
  await expect(page.getByRole('option')).toHaveText(['10 条/页', '20 条/页', '30 条/页']);
  await page.getByRole('option', { name: '10 条/页' }).click();
  await shootBoth(page, 'picker');
  await save(picker, '确定');
  await expect(input).toHaveValue('P-20,P-02');
  await button(form, '清空所选').click();
  await expect(field(form, '名称')).toHaveValue('');
});

test('an advanced query narrows a list, and is there again once saved', async ({
  page,
  admin,
  newVisitor,
}) => {
  await admin.addParts(12);
  await enter(page, admin, '/product/part');
  await button(page, '高级查询').click();
  const query = dialog(page, '高级查询');
  const rule = (place: number) => query.getByRole('group', { name: `条件 ${place}` });
  await choose(rule(1), '规则', '结尾是');
  await field(rule(1), '值').fill('02');
  await button(query, '添加条件').click();
  await choose(rule(2), '字段', '售价');
  await choose(rule(2), '规则', '大于等于');
  await field(rule(2), '值').fill('11');
  await query.getByRole('radio', { name: '满足任一条件' }).check();
  await field(query, '查询名称').fill('二号或贵的');
  await button(query, '保存').click();
  await expect(button(query, '二号或贵的')).toBeVisible();
  await shootBoth(page, 'advanced');
  await save(query, '查询');
  await expect(listRows(page)).toHaveText([/P-12/, /P-11/, /P-02/]);
  await expect(button(page, '高级查询（2）')).toBeVisible();
  await shootBoth(page, 'advanced-list');
  await button(page, '重置').click();
  await expect(listTotal(page)).toHaveText('共 12 条');

  const elsewhere = await newVisitor();
  await enter(elsewhere, await admin.signIn('boss'), '/product/part');
  await button(elsewhere, '高级查询').click();
  await button(elsewhere, '二号或贵的').click();
  await save(dialog(elsewhere, '高级查询'), '查询');
  await expect(listTotal(elsewhere)).toHaveText('共 3 条');
});

test('a data source is tested before it is saved, and its password is never shown', async ({
  page,
  admin,
}) => {
  // The test server's own PostgreSQL stands in for another system's.
  const read = (name: string) => readFileSync(join(process.env.E2E_DATA_DIR ?? '', name), 'utf8');
  const port = Number(read('postgres.port'));
  const password = /:postgres:(.+)/.exec(read('postgres.pgpass'))?.[1] ?? '';
  await enter(page, admin, '/system/dataSource');
  await button(page, '新增').first().click();
  const form = dialog(page, '新增数据源');
  await fill(form, {
    名称: '财务系统',
    编码: 'erp',
    连接地址: `jdbc:postgresql://127.0.0.1:${port}/doulian`,
    用户名: 'postgres',
    密码: 'a mistake',
  });
  await button(form, '测试连接').click();
  await expect(form.getByRole('alert')).toContainText('允许的主机');

  const host = { purpose: 'data_source', host: '127.0.0.1', port };
  await (await Api.superAdmin()).add('sys/allowedHost', host);
  await button(form, '测试连接').click();
  await expect(form.getByRole('alert')).toContainText('用户名或密码不正确');
  await field(form, '密码').fill(password);
  await button(form, '测试连接').click();
  await expect(form.getByRole('alert')).toContainText(/连接成功.*建议换用只读账号/);
  await shootBoth(page, 'source-form');
  await save(form);

  await act(row(page, '财务系统'), '编辑');
  const edit = dialog(page, '编辑「财务系统」');
  await expect(field(edit, '密码')).toHaveValue('');
  await field(edit, '用户名').fill('another');
  await button(edit, '保存').click();
  await expect(edit.getByText('请重新输入密码')).toBeVisible();
  await button(edit, '取消').click();
  await act(row(page, '财务系统'), '测试连接');
  await expect(dialog(page, '测试「财务系统」')).toContainText('连接成功');
  await shootBoth(page, 'source-test');
});
