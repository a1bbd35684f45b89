import { expect } from '@playwright/test';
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
  listRows,
  listTotal,
  row,
  save,
  shoot,
} from './support/ui';

test('filters, sort, page and columns all survive a reload', async ({ page, admin }) => {
  await admin.addParts(25);
  await enter(page, admin, '/product/part');
  await page.getByRole('columnheader', { name: '售价' }).click();
  await expect(listRows(page).first()).toContainText('P-01');
  await button(page, '更多筛选').click();
  await fill(page, { 最小售价: '3.5', 最大售价: '19.99' });
  await expect(listTotal(page)).toHaveText('共 16 条');
  await shoot(page, 'filters');
  await page.getByRole('listitem', { name: '2', exact: true }).click();
  await button(page, '列设置').click();
  await checkbox(page, '单位').uncheck();
  await checkbox(page, '创建人').check();
  await shoot(page, 'columns');

  await page.reload();
  await expect(listRows(page)).toHaveText(
    [14, 15, 16, 17, 18, 19].map((n) => new RegExp(`P-${n}`)),
  );
  await expect(field(page, '最大售价')).toHaveValue('19.99');
  await expect(page.getByRole('columnheader', { name: '创建人' })).toBeVisible();
  await expect(page.getByRole('columnheader', { name: '单位' })).toHaveCount(0);

  await page.getByRole('searchbox').fill('100%');
  await expect(page.getByText('没有符合条件的记录')).toBeVisible();
  await button(page, '清除筛选条件').click();
  await expect(listTotal(page)).toHaveText('共 25 条');
});

test('choice, link and date filters narrow a list', async ({ page, admin }) => {
  const role = await admin.addRole('库管员', 'keeper', []);
  await admin.addUser('wangfang', '王芳', [role]);
  const { id } = await admin.addUser('lilei', '李雷');
  await admin.call('POST', 'sys/user/freeze', { id });
  await enter(page, admin, '/system/user');
  const filters = page.getByRole('search');
  await button(page, '更多筛选').click();

  await choose(filters, '状态', '冻结');
  await expect(listRows(page)).toHaveText([/李雷/]);
  await button(page, '重置').click();
  await choose(filters, '角色', '库管员');
  await expect(listRows(page)).toHaveText([/王芳/]);
  await page.reload();
  await expect(filters.getByTitle('库管员')).toBeVisible();

  await button(page, '更多筛选').click();
  await field(filters, '创建时间').last().fill('2020-01-01');
  await page.keyboard.press('Enter');
  await page.getByRole('heading', { level: 1 }).click();
  await expect(page.getByText('没有符合条件的记录')).toBeVisible();
});

test('a selection spans pages, is exported, and once deleted leaves no empty page', async ({
  page,
  admin,
}) => {
  await admin.addParts(11);
  await enter(page, admin, '/product/part?column=code&order=asc');
  await row(page, 'P-02').getByRole('checkbox').check();
  await page.getByRole('listitem', { name: '2', exact: true }).click();
  await row(page, 'P-11').getByRole('checkbox').check();

  await button(page, '导出').click();
  const { rows } = await downloadSheet(page, button(dialog(page, '导出配件'), '导出'), '配件编码');
  expect(rows.map(({ 配件编码 }) => 配件编码)).toEqual(['P-02', 'P-11']);

  await button(page, '批量删除').click();
  await save(dialog(page, '删除确认'), '删除');
  await expect(listRows(page)).toHaveCount(9);
  await expect(page).not.toHaveURL(/pageNo/);
});

test('a form shows refusals on their fields, and stores money exactly', async ({ page, admin }) => {
  await admin.addParts(1);
  await enter(page, admin, '/product/part');
  await button(page, '新增').click();
  const form = dialog(page, '新增配件');
  await button(form, '保存').click();
  await expect(field(form, '配件编码')).toHaveAccessibleDescription(/请输入配件编码/);

  await fill(form, { 配件编码: 'P-01', 名称: '刀头', 单位: '把', 售价: '19.99' });
  await button(form, '保存').click();
  await expect(field(form, '配件编码')).toHaveAccessibleDescription(/已/);
  await shoot(page, 'form-refused');
  await fill(form, { 配件编码: 'P-02' });
  await page.keyboard.press('Enter');
  await expect(row(page, 'P-02')).toContainText('¥19.99');
  expect(await admin.list('product/part', 'code=P-02')).toMatchObject([{ priceFen: 1999 }]);
});

test('a link and a date are picked, and an edit can clear a field', async ({ page, admin }) => {
  await admin.addModels();
  await enter(page, admin, '/machine/list');
  await button(page, '添加第一条').click();
  const form = dialog(page, '新增机器');
  await choose(form, '机型', 'KF-80');
  await fill(form, { 机器编号: 'A-1', 出厂日期: '2026-03-01', 备注: '展厅' });
  await page.keyboard.press('Escape');
  await save(form);
  expect(await admin.list('machine')).toMatchObject([
    { modelCode: 'KF-80', builtOn: '2026-03-01', remark: '展厅' },
  ]);

  await act(row(page, 'A-1'), '编辑');
  const edit = dialog(page, '编辑「A-1」');
  await expect(field(edit, '出厂日期')).toHaveValue('2026-03-01');
  await fill(edit, { 备注: '' });
  await shoot(page, 'machine-form');
  await save(edit);
  expect(await admin.list('machine')).toMatchObject([{ builtOn: '2026-03-01', remark: null }]);
});

test('two people edit one row, and both changes are kept and recorded', async ({ page, admin }) => {
  await admin.addParts(1);
  await enter(page, admin, '/product/part');
  await button(page, '滤网 1 号').click();
  const detail = page.getByRole('dialog').filter({ has: page.getByRole('tablist') });
  await button(detail, '编辑').click();
  const form = dialog(page, /^编辑/);
  await fill(form, { 售价: '8.8' });

  const [part] = await admin.list('product/part');
  await admin.call('PUT', 'product/part/edit', {
    id: part?.id,
    version: part?.version,
    name: '细滤网',
  });
  await button(form, '保存').click();
  await expect(form.getByRole('alert')).toContainText('改为「细滤网」');
  await expect(field(form, '名称')).toHaveValue('细滤网');
  await shoot(page, 'form-conflict');
  await save(form);

  await expect(detail).toContainText(/细滤网.*¥8.80/);
  await shoot(page, 'detail');
  await detail.getByRole('tab', { name: '变更记录' }).click();
  await expect(detail.getByRole('tabpanel')).toContainText(/1.00 → .?8.80.*滤网 1 号 → 细滤网/);
  await shoot(page, 'history');
});

test('a save whose reply is lost can be repeated, and acts once', async ({
  page,
  admin,
  expectedErrors,
}) => {
  expectedErrors.push(/ERR_CONNECTION_RESET/);
  await enter(page, admin, '/product/part');
  await page.route(
    '**/product/part/add',
    async (route) => {
      await route.fetch();
      await route.abort('connectionreset');
    },
    { times: 1 },
  );
  await button(page, '新增').click();
  const form = dialog(page, '新增配件');
  await fill(form, { 配件编码: 'P-01', 名称: '刀头', 单位: '把', 售价: '5' });
  await button(form, '保存').click();
  await expect(form.getByRole('alert')).toContainText('无法连接服务器');
  await save(form);
  await expect(listRows(page)).toHaveCount(1);
});

test('a list that fails to load says so, and can be tried again', async ({
  page,
  admin,
  expectedErrors,
}) => {
  expectedErrors.push(/ERR_FAILED/);
  await admin.addParts(1);
  await page.route('**/product/part/list?*', (route) => route.abort());
  await enter(page, admin, '/product/part');
  await expect(page.getByRole('alert')).toContainText('无法连接服务器');
  await shoot(page, 'list-failed');
  await page.unrouteAll();
  await button(page, '重试').click();

  await act(row(page, 'P-01'), '删除');
  await save(dialog(page, '删除确认'), '删除');
  await expect(page.getByText('还没有配件')).toBeVisible();
});

test('a command runs on all that match, with a result for each row', async ({ page, admin }) => {
  const staff = [];
  for (let number = 1; number <= 12; number++)
    staff.push(await admin.addUser(`temp${number}`, `临时工${number}`));
  await admin.call('POST', 'sys/user/freeze', { id: staff[0]?.id });
  await enter(page, admin, '/system/user?keyword=temp');
  await expect(listRows(page)).toHaveCount(10);

  await checkbox(page, '选择本页').check();
  await shoot(page, 'selection');
  await button(page, '选择全部 12 条').click();
  await button(page, '批量冻结').click();
  await button(dialog(page, '批量冻结'), '冻结').click();
  await expect(page.getByRole('list', { name: '执行结果' })).toHaveText(/成功 11.*失败 1/);
  await expect(page.getByRole('dialog').getByRole('row', { name: /失败/ })).toContainText(
    /temp1|临时工1/,
  );
  await shoot(page, 'bulk-result');
  await button(page, '完成').click();

  await expect(listRows(page).filter({ hasText: '冻结' })).toHaveCount(10);
  expect(await admin.list('sys/user', 'status=1')).toMatchObject([{ username: 'boss' }]);
});
