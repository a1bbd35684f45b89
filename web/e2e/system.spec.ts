import { expect } from '@playwright/test';
import { Api } from './support/api';
import { test } from './support/fixtures';
import { upload } from './support/sheets';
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
  row,
  save,
  shoot,
  signIn,
} from './support/ui';

test('a grant, a field permission and a revocation hold without signing in again', async ({
  page,
  admin,
  newVisitor,
}) => {
  await admin.add('product/part', {
    code: 'P-01',
    name: '滤网',
    unit: '个',
    priceFen: 900,
    costFen: 437,
  });
  await admin.addUser('wangfang', '王芳', [await admin.addRole('采购员', 'buyer', [])]);
  const buyer = await newVisitor();
  await enter(buyer, await admin.signIn('wangfang'), '/product/part');
  await expect(buyer.getByText('403 无权访问')).toBeVisible();
  await shoot(buyer, 'forbidden');

  await enter(page, admin, '/system/role?keyword=采购员');
  async function toggle(permission: RegExp) {
    await act(row(page, '采购员'), '授权');
    const panel = dialog(page, '为「采购员」授权');
    await panel
      .getByRole('group', { name: '配件' })
      .getByRole('checkbox', { name: permission })
      .click();
    await save(panel);
    await buyer.reload();
  }

  await toggle(/^配件$/);
  await expect(row(buyer, 'P-01')).toContainText('¥9.00');
  await button(buyer, '列设置').click();
  await expect(checkbox(buyer, '售价')).toBeVisible();
  await expect(buyer.getByText(/采购|4\.37/)).toHaveCount(0);

  await toggle(/采购/);
  await expect(row(buyer, 'P-01')).toContainText('¥4.37');

  await toggle(/^配件$/);
  await expect(buyer.getByText('403 无权访问')).toBeVisible();
});

test('a role is copied with its grants, and gains and loses a member', async ({ page, admin }) => {
  await admin.addRole('采购员', 'buyer', ['product/part:view']);
  await admin.addUser('wangfang', '王芳');
  await enter(page, admin, '/system/role?keyword=采购');
  await act(row(page, '采购员'), '复制');
  const form = dialog(page, /^复制/);
  await fill(form, { 角色名称: '采购助理', 角色编码: 'helper' });
  await save(form, '复制');

  await act(row(page, '采购助理'), '授权');
  const grants = dialog(page, '为「采购助理」授权');
  await expect(checkbox(grants, '配件')).toBeChecked();
  await save(grants, '取消');

  await act(row(page, '采购助理'), '成员');
  const members = dialog(page, '「采购助理」的成员');
  await choose(members, '要添加的用户', '王芳');
  await button(members, '添加').click();
  await expect(row(members, 'wangfang')).toBeVisible();
  await shoot(page, 'members');
  await button(row(members, 'wangfang'), '移除').click();
  await button(page, '确定').click();
  await expect(members.getByText('还没有成员')).toBeVisible();
});

test('a tenant’s login page shows its logo, and says when it is suspended', async ({
  page,
  admin,
  newVisitor,
}) => {
  await enter(page, await Api.superAdmin(), `/system/tenant?keyword=${admin.code}`);
  await expect(row(page, admin.code)).toBeVisible();
  const buffer = await page.screenshot({ clip: { x: 8, y: 4, width: 48, height: 48 } });
  await act(row(page, admin.code), '上传标识');
  await shoot(page, 'logo');
  await upload(dialog(page, /标识/), { name: 'logo.png', mimeType: 'image/png', buffer });
  await expect(page.getByText('标识已更新')).toBeVisible();

  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await act(row(page, admin.code), '登录链接');
  await button(page, '复制链接').click();
  await shoot(page, 'login-link');
  const link = await page.evaluate(() => navigator.clipboard.readText());
  await save(dialog(page, /登录链接/), '完成');
  const visitor = await newVisitor();
  await visitor.goto(link);
  await expect(visitor.getByRole('img', { name: '晨光豆坊标识' })).toHaveJSProperty(
    'naturalWidth',
    48,
  );

  await act(row(page, admin.code), '停用');
  await save(dialog(page, /^停用/), '停用');
  await visitor.reload();
  await expect(visitor.getByRole('alert')).toContainText('已停用');
  await expect(button(visitor, '登录')).toHaveCount(0);
});

test('sign-ins and changes are logged apart', async ({ page, admin }) => {
  await admin.addParts(1);
  await page.goto(`/user/login?tenant=${admin.code}&redirect=/system/log`);
  await signIn(page, 'boss');
  await expect(row(page, '配件')).toContainText('boss');
  await shoot(page, 'logs');
  await page.getByRole('radiogroup', { name: '日志类型' }).getByText('登录日志').click();
  await expect(listRows(page)).toHaveText([/登录/, /登录/]);
});

test('a sandbox says what it is, and its clock only goes forward', async ({ page }) => {
  const admin = await Api.newTenant({ sandbox: true, primaryColor: '#fadb14' });
  await enter(page, admin, '/system/sandbox');
  await expect(heading(page, '沙箱时钟')).toBeVisible();
  await expect(page.getByRole('note')).toContainText('沙箱环境');
  async function setClock(time: string) {
    await field(page, '新的业务时间').fill(time);
    await page.keyboard.press('Enter');
    await button(page, '设定').click();
  }

  await setClock('2025-01-31 09:00:00');
  await expect(page.getByRole('timer')).toHaveText('2025-01-31 09:00:00');
  await button(page, '快进 1 个月').click();
  await expect(page.getByRole('timer')).toHaveText('2025-02-28 09:00:00');
  await shoot(page, 'sandbox');
  await setClock('2024-01-01 00:00:00');
  await expect(page.getByText(/不能/)).toBeVisible();
  await expect(page.getByRole('timer')).toHaveText('2025-02-28 09:00:00');
});
