import { expect } from '@playwright/test';
import { test } from './support/fixtures';
import {
  button,
  choose,
  dialog,
  enter,
  field,
  save,
  shootBothWidths,
  tab,
  tabs,
  userMenu,
} from './support/ui';

test('the gallery shows the components on real data, and names its own tab', async ({
  page,
  admin,
}) => {
  await admin.addParts(3);
  const category = await admin.add('sys/category', { name: '耗材', pid: '0' });
  const department = await admin.add('sys/sysDepart', { departName: '售后部' });
  await enter(page, admin, '/');
  await userMenu(page, '系统设置');
  await page.getByRole('link', { name: '在组件示例中查看效果' }).click();
  await expect(page).toHaveURL('/test/home');
  await expect(page.getByRole('region', { name: '我的账号' })).toContainText(
    /boss.*正常.*晨光豆坊/,
  );
  await expect(page.getByRole('img', { name: /近七天的登录/ })).toBeVisible();
  await expect(tabs(page)).toHaveText(['首页', '示例：数据展示']);
  await shootBothWidths(page, 'gallery-display');

  await page.getByRole('tab', { name: '表单控件' }).click();
  await expect(page).toHaveTitle('示例：表单控件 · 晨光豆坊');
  const form = page.getByRole('region', { name: '表单', exact: true });
  const submitted = async () => JSON.parse(await page.locator('pre').innerText());
  await choose(form, '字典下拉', '紧急消息');
  await form.getByRole('radio', { name: '指定用户' }).check();
  await choose(form, '分类树', '耗材');
  await choose(form, '部门', '售后部');
  await choose(form, '用户', 'boss');
  await choose(form, '搜索配件', '滤网 3 号');
  await field(form, '弹窗选择配件').click();
  const picker = dialog(page, /配件/);
  await picker.getByRole('cell', { name: 'P-02' }).click();
  await save(picker, '确定');
  const chooser = page.waitForEvent('filechooser');
  await field(form, '上传图片').click();
  const buffer = await page.screenshot();
  await (await chooser).setFiles({ name: '门店.png', mimeType: 'image/png', buffer });
  await expect(button(form, '预览 门店.png')).toBeVisible();

  await tab(page, '首页').click();
  await tab(page, '示例：表单控件').click();
  await expect.poll(submitted).toMatchObject({
    priority: 'H',
    audience: 'USER',
    categoryId: category.id,
    departId: department.id,
    userIds: [admin.userId],
    partId: expect.any(String),
    partCode: 'P-02',
    partName: '滤网 2 号',
    photos: [expect.stringMatching(/\.png$/)],
  });
  await shootBothWidths(page, 'gallery-inputs');
  await field(form, '禁用整个表单').click();
  await expect(field(form, '字典下拉')).toBeDisabled();
});

test('the gallery opens for anyone, and shows which buttons they are offered', async ({
  page,
  admin,
}) => {
  const role = await admin.addRole('仓管', 'keeper', ['machine:view', 'machine:export']);
  await admin.addUser('wangfang', '王芳', [role]);
  await enter(page, await admin.signIn('wangfang'), '/test/home');
  await expect(page.getByRole('img', { name: /近七天的登录/ })).toBeVisible();
  await page.getByRole('tab', { name: '表单控件' }).click();
  await expect(field(page, '字典下拉')).toBeVisible();
  await expect(field(page, '弹窗选择配件')).toHaveCount(0);

  await field(page, '搜索按钮权限').fill('machine:export');
  await page.keyboard.press('Enter');
  const verdict = (action: string) =>
    page
      .getByRole('row')
      .filter({ has: page.getByText(action, { exact: true }) })
      .getByRole('cell')
      .last();
  await expect(verdict('product/machine:export')).toHaveText('不显示');
  await expect(verdict('machine:export')).toHaveText('显示');
  await shootBothWidths(page, 'gallery-buttons');
});
