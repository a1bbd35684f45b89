import { expect, type Page } from '@playwright/test';
import { Api, ORIGIN, PASSWORD } from './support/api';
import { test } from './support/fixtures';
import { enterCode, startCas, totp } from './support/signIn';
import {
  act,
  button,
  choose,
  dialog,
  enter,
  field,
  fill,
  heading,
  row,
  save,
  shoot,
  signIn,
  userMenu,
} from './support/ui';

const PHONE = '13800138000';
const PIXEL =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkYPhfDwAChwGA60e6kgAAAABJRU5ErkJggg==';

const line = (page: Page, text: string) =>
  page.getByRole('listitem').filter({ hasText: text, visible: true });
const link = (page: Page, name: string) => page.getByRole('link', { name, exact: true });
const expectHome = (page: Page) => expect(page).toHaveURL('/dashboard/analysis');

async function signOut(page: Page) {
  await userMenu(page, '退出登录');
  await button(page, '确定').click();
  await expect(page).toHaveURL('/user/login');
}

/** At both widths, at neither of which the page may scroll sideways. */
async function look(page: Page, name: string) {
  for (const [suffix, width] of [
    ['-phone', 390],
    ['', 1440],
  ] as const) {
    await page.setViewportSize({ width, height: 900 });
    await expect
      .poll(() => page.evaluate(() => document.documentElement.scrollWidth))
      .toBeLessThanOrEqual(width);
    await shoot(page, `account-${name}${suffix}`);
  }
}

test('a stranger registers, is approved, signs in by phone and resets a forgotten password', async ({
  page,
  newVisitor,
}) => {
  const admin = await Api.newTenant({ sandbox: true });
  const visitor = await newVisitor();
  await visitor.goto(`/user/register?tenant=${admin.code}`);
  await expect(visitor.getByRole('alert')).toContainText('没有开放注册');

  await enter(page, admin, '/system/signIn');
  await page.getByRole('switch', { name: '开放注册' }).click();
  await expect(page.getByRole('switch', { name: '开放注册' })).toBeChecked();
  await look(page, 'ways');

  await link(visitor, '使用已有账号登录').click();
  await link(visitor, '注册账号').click();
  await fill(visitor, {
    姓名: '王敏',
    登录账号: 'boss',
    密码: PASSWORD,
    确认密码: PASSWORD,
    手机号: PHONE,
  });
  await enterCode(visitor, admin);
  await button(visitor, '提交申请').click();
  await expect(field(visitor, '登录账号')).toHaveAccessibleDescription(/已存在/);
  await look(visitor, 'register');
  await fill(visitor, { 登录账号: 'wang', 申请说明: '苏州仓' });
  await button(visitor, '提交申请').click();
  await expect(visitor).toHaveURL(/\/user\/register-result/);
  await look(visitor, 'registered');
  await button(visitor, '返回登录').click();
  await signIn(visitor, 'wang');
  await expect(visitor.getByRole('alert')).toContainText('等待审批');

  await page.goto('/system/registration');
  await act(row(page, '苏州仓'), '通过');
  const approval = dialog(page, '通过「王敏」');
  await choose(approval, '角色', '仓库');
  await look(page, 'approval');
  await save(approval, '通过');
  await expect(row(page, '苏州仓')).toContainText('已通过');

  await visitor.getByText('短信登录').click();
  await fill(visitor, { 手机号: PHONE });
  await enterCode(visitor, admin);
  await look(visitor, 'phone-login');
  await button(visitor, '登录').click();
  await expect(heading(visitor, /王敏/)).toBeVisible();

  await signOut(visitor);
  await link(visitor, '忘记密码').click();
  await fill(visitor, { 手机号: PHONE, 新密码: 'tofu-at-noon', 确认新密码: 'tofu-at-noon' });
  await enterCode(visitor, admin);
  await look(visitor, 'recovery');
  await button(visitor, '重置密码').click();
  await expect(visitor.getByText('账号「wang」')).toBeVisible();
  await button(visitor, '去登录').click();
  await signIn(visitor, 'wang', 'tofu-at-noon');
  await expectHome(visitor);
});

test('a user keeps their profile, phone, second step and devices', async ({ page }) => {
  const admin = await Api.newTenant({ sandbox: true });
  await admin.addUser('li', '李强');
  const [user, elsewhere] = [await admin.signIn('li'), await admin.signIn('li')];
  await enter(page, user, '/');
  await userMenu(page, '账户设置');
  await choose(page.getByRole('main'), '性别', '男');
  await fill(page, { 生日: '1990-05-01', 昵称: '小李' });
  await button(page, '保存').click();
  await expect(button(page, '欢迎您，小李')).toBeVisible();
  await page
    .locator('input[type=file]')
    .setInputFiles({ name: 'me.png', mimeType: 'image/png', buffer: Buffer.from(PIXEL, 'base64') });
  await expect(page.getByRole('img', { name: '头像' })).toHaveJSProperty('naturalWidth', 1);
  await expect(button(page, '欢迎您，小李').locator('img')).toHaveJSProperty('naturalWidth', 1);
  await look(page, 'profile');

  await page.getByRole('tab', { name: '登录设备' }).click();
  await expect(line(page, '通过密码登录')).toHaveCount(2);
  await look(page, 'devices');
  await button(page, '退出').click();
  await expect(line(page, '通过密码登录')).toHaveCount(1);
  await expect(elsewhere.call('GET', 'user/info')).rejects.toThrow('Token失效');

  await page.getByRole('tab', { name: '安全设置' }).click();
  await button(line(page, '手机号'), '绑定').click();
  const contact = dialog(page, '绑定手机号');
  await fill(contact, { 当前密码: PASSWORD, 新手机号: PHONE });
  await enterCode(contact, admin);
  await look(page, 'contact');
  await save(contact, '绑定');
  await expect(line(page, '手机号')).toContainText(PHONE);

  await button(page, '开启').click();
  await fill(dialog(page, '开启两步验证'), { 当前密码: PASSWORD });
  await save(dialog(page, '开启两步验证'), '下一步');
  const setup = dialog(page, '设置验证器');
  const secret = await field(setup, '密钥').innerText();
  await look(page, 'authenticator');
  await fill(setup, { 动态码: totp(secret) });
  await save(setup, '开启');
  await expect(field(page, '恢复码').getByRole('listitem')).toHaveCount(10);
  await look(page, 'recovery-codes');
  await save(dialog(page, '保存恢复码'), '我已保存');
  await look(page, 'security');

  await signOut(page);
  await fill(page, { 企业代码: admin.code });
  await signIn(page, 'li');
  await fill(page, { 动态码: totp(secret, 20) });
  await button(page, '验证').click();
  await expect(field(page, '动态码')).toHaveAccessibleDescription(/不正确/);
  await look(page, 'second-step');
  await fill(page, { 动态码: totp(secret, 1) });
  await button(page, '验证').click();
  await userMenu(page, '个人中心');
  await expect(page.getByText('李强（小李）')).toBeVisible();
  await expect(line(page, '登录失败：动态码')).toBeVisible();
  await look(page, 'center');
});

test('single sign-on links an account at its first use, and still asks for a required second step', async ({
  page,
  admin,
  newVisitor,
}) => {
  const cas = await startCas('qiang.li');
  await admin.addUser('li', '李强', await admin.list('sys/role', 'roleCode=warehouse'));
  await enter(page, admin, '/system/signIn');
  await page.getByText('单点登录').click();
  await button(page, '新增').first().click();
  const form = dialog(page, '新增身份源');
  await fill(form, { 名称: '统一认证', 编码: 'campus', 服务地址: cas, 本站地址: ORIGIN });
  await choose(form, '协议', 'CAS');
  await look(page, 'provider-form');
  await save(form);
  await expect(dialog(page, '接入「统一认证」')).toContainText('可以连通');
  await expect(field(page, '回调地址')).toHaveText(`${ORIGIN}/user/callback/${admin.code}/campus`);
  await look(page, 'provider');
  await button(dialog(page, '接入「统一认证」'), '关闭').click();

  const visitor = await newVisitor();
  await visitor.goto(`/user/login?tenant=${admin.code}&redirect=/account/settings?tab=security`);
  await look(visitor, 'login');
  await link(visitor, '使用统一认证登录').click();
  await expect(visitor.getByRole('alert')).toContainText('「qiang.li」还没有关联');
  await look(visitor, 'unlinked');
  await signIn(visitor, 'li');
  await button(line(visitor, 'qiang.li'), '解除关联').click();
  await save(dialog(visitor, /解除/), '解除关联');
  await button(visitor, '关联').click();
  await fill(visitor, { 当前密码: PASSWORD });
  await button(visitor, '前往统一认证').click();
  await expect(line(visitor, 'qiang.li')).toContainText('已关联');
  await signOut(visitor);
  await link(visitor, '使用统一认证登录').click();
  await expectHome(visitor);
  await signOut(visitor);

  await page.getByText('登录方式').click();
  await page.getByRole('switch', { name: '要求仓库两步验证' }).click();
  await save(dialog(page, /要求「仓库」/), '要求开启');
  await link(visitor, '使用统一认证登录').click();
  await fill(visitor, { 动态码: totp(await field(visitor, '密钥').innerText()) });
  await look(visitor, 'enrolment');
  await button(visitor, '验证').click();
  await button(visitor, '我已保存，进入系统').click();
  await expectHome(visitor);

  await visitor.goto(`/user/callback/${admin.code}/campus?ticket=ST-from-a-stranger`);
  await expect(visitor.getByText('不是在这个窗口发起的')).toBeVisible();
});

test('an API key is shown once, works, and stops when it is replaced or revoked', async ({
  page,
  admin,
  request,
}) => {
  const statusWith = async (key: string) =>
    (
      await request.get('/jeecg-boot/machine/list', { headers: { authorization: `Bearer ${key}` } })
    ).status();
  const takeKey = async () => {
    const shown = dialog(page, '「ERP」的密钥');
    const key = await field(shown, '密钥').innerText();
    await look(page, 'key');
    await save(shown, '我已保存');
    return key;
  };
  await enter(page, admin, '/system/apiKey');
  await button(page, '新增').first().click();
  const form = dialog(page, '新增密钥');
  await fill(form, { 名称: 'ERP', 到期时间: `${new Date().getFullYear() + 1}-06-30 00:00:00` });
  await choose(form, '角色', '仓库');
  await save(form);
  const first = await takeKey();
  expect(await statusWith(first)).toBe(200);

  await act(row(page, 'ERP'), '更换');
  await save(dialog(page, '更换「ERP」'), '更换');
  const second = await takeKey();
  expect([await statusWith(first), await statusWith(second)]).toEqual([401, 200]);
  await act(row(page, 'ERP'), '吊销');
  await save(dialog(page, '吊销「ERP」'), '吊销');
  await expect(row(page, 'ERP')).toContainText('已吊销');
  await look(page, 'keys');
  expect(await statusWith(second)).toBe(401);
});

test('the user and their buttons are stored for seven days, and cleared at logout', async ({
  page,
  admin,
}) => {
  const stored = () =>
    page.evaluate(() =>
      ['TENANT_ID', 'Login_Userinfo', 'LOGIN_USER_BUTTON_AUTH', 'SYSTEM_BUTTON_AUTH'].map((key) =>
        JSON.parse(localStorage.getItem(key) ?? 'null'),
      ),
    );
  await page.goto(`/user/login?tenant=${admin.code}`);
  await signIn(page, 'boss');
  await expect(button(page, '搜索菜单')).toBeVisible();
  const [tenant, user, ...buttons] = await stored();
  expect([tenant.value, user.value.username]).toEqual([admin.tenantId, 'boss']);
  for (const { value, expiresAt } of buttons) {
    expect(value).toContainEqual(expect.objectContaining({ action: 'machine:add' }));
    expect(Math.round((expiresAt - Date.now()) / 86_400_000)).toBe(7);
  }
  await signOut(page);
  expect(await stored()).toEqual([null, null, null, null]);
});
