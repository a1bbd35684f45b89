import { expect, type Page } from '@playwright/test';
import { PASSWORD, SUPER_ADMIN_PASSWORD } from './support/api';
import { test } from './support/fixtures';
import { downloadSheet, imei, upload, workbook } from './support/sheets';
import {
  button,
  checkbox,
  choose,
  dialog,
  fill,
  heading,
  listRows,
  listTotal,
  mainMenu,
  openFromMenu,
  row,
  save,
  shoot,
  signIn,
} from './support/ui';

const SITES = ['华东仓', '华南仓', '展厅样机', '华北仓'];

const machines = Array.from({ length: 36 }, (_, index) => ({
  机器编号:
    index === 0
      ? '000731'
      : `${index % 3 ? 'DJ200' : 'KF80'}-2603-${String(index).padStart(5, '0')}`,
  机型: index % 3 ? 'DJ-200' : 'KF-80',
  IMEI: imei(104_729 + index * 37),
  出厂日期: new Date(Date.UTC(2026, 2, 1 + index)),
  备注: index === 0 ? '=1+1 <b>样机</b>' : (SITES[index % SITES.length] ?? ''),
}));

/** Provisions a tenant from the super-admin's page, and gives its login link. */
async function provision(page: Page, name: string, code: string, color: string): Promise<string> {
  await button(page, '新增').click();
  const form = dialog(page, '新增租户');
  await fill(form, {
    企业名称: name,
    企业代码: code,
    主题色: color,
    管理员账号: 'boss',
    管理员密码: PASSWORD,
  });
  await shoot(page, 'tenant-form');
  await save(form);
  const done = dialog(page, `「${name}」已开通`);
  const link = await done.getByRole('link').innerText();
  await save(done, '完成');
  return link;
}

test.use({ contextOptions: { reducedMotion: 'no-preference' } });

test('two franchises run on one server, and neither sees the other', async ({
  page: platform,
  newVisitor,
}) => {
  test.setTimeout(240_000);

  const links = await test.step('a super-admin provisions two tenants', async () => {
    await platform.goto('/');
    await expect(heading(platform, '登录')).toBeVisible();
    await shoot(platform, 'login-platform');
    await signIn(platform, 'admin', SUPER_ADMIN_PASSWORD);
    await openFromMenu(platform, '租户管理');
    const first = await provision(platform, '禾香豆坊', 'hexiang', '#0f8a5f');
    const second = await provision(platform, '金穗早餐', 'jinsui', '#d4380d');
    await expect(row(platform, 'hexiang')).toContainText('正常');
    await shoot(platform, 'tenants');
    return { first, second };
  });

  const page = await newVisitor();
  await test.step('the first tenant’s admin signs in to pages in its colour', async () => {
    await page.goto(links.first);
    await expect(page.getByRole('banner')).toContainText('禾香豆坊');
    await expect(button(page, '登录')).toHaveCSS('background-color', 'rgb(15, 138, 95)');
    await shoot(page, 'login-tenant');
    await signIn(page, 'boss');
    await expect(page).toHaveTitle('首页 · 禾香豆坊');
    await expect(heading(page, /好，/)).toBeVisible();
    await shoot(page, 'home');
    await mainMenu(page).getByRole('menuitem', { name: '系统管理' }).click();
    await expect(mainMenu(page).getByRole('link', { name: '租户管理' })).toHaveCount(0);
    await mainMenu(page).getByRole('link', { name: '角色管理' }).click();
    await expect(button(page, '新增')).toHaveCSS('background-color', 'rgb(15, 138, 95)');
  });

  await test.step('makes a role and a user', async () => {
    await button(page, '新增').click();
    const role = dialog(page, '新增角色');
    await fill(role, { 角色名称: '库管员', 角色编码: 'keeper' });
    await choose(role, '数据范围', '全部数据');
    await save(role);
    const grants = dialog(page, '为「库管员」授权');
    await checkbox(grants.getByRole('group', { name: '机器管理' }), '导出').check();
    await shoot(page, 'grants');
    await save(grants);
    await shoot(page, 'roles');

    await openFromMenu(page, '用户管理');
    await button(page, '新增').click();
    const user = dialog(page, '新增用户');
    await fill(user, { 登录账号: 'wangfang', 姓名: '王芳', 密码: PASSWORD });
    await choose(user, '角色', '库管员');
    await shoot(page, 'user-form');
    await save(user);
    await expect(row(page, 'wangfang')).toContainText('库管员');
    await shoot(page, 'users');
  });

  await test.step('enters the machine models', async () => {
    await openFromMenu(page, '机器产品');
    for (const [code, name, price] of [
      ['DJ-200', '商用豆浆机', '12800'],
      ['KF-80', '现磨咖啡机', '23599.99'],
    ] as const) {
      await button(page, '新增').click();
      const form = dialog(page, '新增机型');
      await fill(form, { 机型编码: code, 名称: name, 售价: price });
      await save(form);
    }
    await expect(row(page, 'KF-80')).toContainText('¥23,599.99');
    await shoot(page, 'models');
  });

  await test.step('imports the machine list kept in Excel', async () => {
    await openFromMenu(page, '机器管理');
    await expect(page.getByText('还没有机器')).toBeVisible();
    await shoot(page, 'machines-empty');
    await button(page, '从表格导入').click();
    const wizard = dialog(page, '导入机器');
    await shoot(page, 'import-upload');
    const sheet = [
      ['禾香豆坊 2026 年机器台账'],
      ['机器编号', '机型', 'IMEI', '出厂日期', '备注'],
      ...machines.map(Object.values),
      ['DJ200-BAD', 'DJ-200', '12345', '2026-03-09', '抄错了'],
    ];
    await upload(wizard, await workbook('机器台账.xlsx', { 台账: sheet }));
    await expect(wizard.getByRole('list', { name: '预览统计' })).toHaveText(
      /总行数 37.*将新增 36.*有问题 1/,
    );
    await expect(row(wizard, '12345').getByRole('cell')).toContainText(['39', 'IMEI', '12345']);
    await shoot(page, 'import-preview');

    await button(wizard, '导入 36 行').click();
    await expect(wizard.getByRole('list', { name: '导入统计' })).toHaveText(/已新增 36.*有问题 1/);
    await shoot(page, 'import-result');
    const failed = await downloadSheet(
      page,
      wizard.getByRole('link', { name: '下载失败的行' }),
      '机器编号',
    );
    expect(failed.rows).toMatchObject([{ 机器编号: 'DJ200-BAD', IMEI: '12345' }]);
    await save(wizard, '完成');
    await expect(listTotal(page)).toHaveText('共 36 条');
    await page.mouse.move(0, 0);
    await shoot(page, 'machines');
  });

  await test.step('searches it and exports it', async () => {
    const search = page.getByRole('searchbox');
    await search.fill('000731');
    await expect(listRows(page)).toHaveCount(1);
    await expect(listRows(page)).toContainText('=1+1 <b>样机</b>');

    await search.fill('KF80');
    await expect(listTotal(page)).toHaveText('共 11 条');
    await button(page, '导出').click();
    await shoot(page, 'export');
    const found = await downloadSheet(page, button(dialog(page, '导出机器'), '导出'), '机器编号');
    const wanted = machines.map(({ 机器编号 }) => 机器编号).filter((sn) => sn.startsWith('KF80'));
    expect(found.name).toMatch(/^机器.*\.xlsx$/);
    expect(found.rows.map(({ 机器编号 }) => 机器编号).sort()).toEqual(wanted);

    await button(page, '重置').click();
    await expect(listTotal(page)).toHaveText('共 36 条');
    await button(page, '导出').click();
    const all = await downloadSheet(page, button(dialog(page, '导出机器'), '导出'), '机器编号');
    expect(all.rows).toHaveLength(machines.length);
    for (const { 机型, ...machine } of machines) {
      expect(all.rows).toContainEqual(
        expect.objectContaining({ ...machine, 机型: expect.stringContaining(机型) }),
      );
    }
  });

  await test.step('the new user has just what the role grants', async () => {
    const keeper = await newVisitor();
    await keeper.goto(links.first);
    await signIn(keeper, 'wangfang');
    const shortcuts = keeper.getByRole('navigation', { name: '快捷入口' }).getByRole('link');
    await expect(shortcuts).toHaveText(['机器管理']);
    await shortcuts.click();
    await expect(listTotal(keeper)).toHaveText('共 36 条');
    await expect(button(keeper, '导出')).toBeVisible();
    await expect(button(keeper, '导入')).toHaveCount(0);
    await expect(button(keeper, '编辑')).toHaveCount(0);
  });

  await test.step('the second tenant sees none of it', async () => {
    const other = await newVisitor();
    await other.goto(links.second);
    await signIn(other, 'wangfang');
    await expect(other.getByRole('alert')).toContainText('密码');
    await signIn(other, 'boss');
    await openFromMenu(other, '机器管理');
    await expect(other.getByText('还没有机器')).toBeVisible();
    await openFromMenu(other, '用户管理');
    await expect(button(other, '新增')).toHaveCSS('background-color', 'rgb(212, 56, 13)');
    await expect(listRows(other)).toHaveText([/boss/]);
    await openFromMenu(other, '角色管理');
    await expect(row(other, '租户管理员')).toBeVisible();
    await expect(row(other, '库管员')).toHaveCount(0);
  });
});
