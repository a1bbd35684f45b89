import { expect, type Locator } from '@playwright/test';
import { Api, PASSWORD } from './support/api';
import { test } from './support/fixtures';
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
} from './support/ui';

const PHONE = { width: 390, height: 844 };
const DOT = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mPk7+//DwADbgH9bhN6NQAAAABJRU5ErkJggg==',
  'base64',
);

async function pickDistrict(form: Locator, label: string, typed: string, path: string) {
  const input = form.getByRole('combobox', { name: label });
  await input.click();
  await input.fill(typed);
  await form.page().locator('.ant-cascader-menu-item:visible', { hasText: path }).first().click();
  await input.blur();
}

/** Two dealers with a login each, and a member of headquarters for both their areas. */
async function network() {
  const admin = await Api.newTenant({ sandbox: true });
  await admin.call('POST', 'sandbox/clock', { now: '2026-03-02 10:00:00' });
  const user = (username: string, role: string, more: object) =>
    admin.staff(role, { username, realname: username, ...more });
  const dealer = async (code: string, name: string, area: string, district: string) => {
    const { id: areaId } = await admin.add('dealer/sales-area', {
      name: area,
      districtCodes: [district],
    });
    const { id } = await admin.add('dealer', { code, name, areaIds: [areaId] });
    return { id, areaId, login: await user(code, 'dealer', { dealerId: id }) };
  };
  const east = await dealer('HZ01', '杭州晨光商贸', '浙江', '330000');
  const south = await dealer('GZ01', '广州穗丰商贸', '广东', '440000');
  return {
    admin,
    east,
    south,
    hq: await user('hq', 'hq', { areaIds: [east.areaId, south.areaId] }),
  };
}

test('an admin divides the country, signs a dealer and gives it a login', async ({
  page,
  admin,
}) => {
  await admin.add('dealer/sales-area', { name: '华东', managerId: admin.userId });
  await admin.add('dealer/sales-area', {
    name: '华南',
    districtCodes: ['440000', '450000', '350200'],
  });
  await enter(page, admin, '/dealer/sales-area');
  await act(row(page, '华东'), '添加下级');
  const area = dialog(page, '新增销售区域');
  await fill(area, { 区域名称: '浙北' });
  await pickDistrict(area, '所辖地区', '杭州 西湖', '西湖区');
  await save(area);
  await expect(row(page, '浙北')).toContainText('浙江省杭州市西湖区');
  await shoot(page, 'network-areas');

  await page.goto('/dealer/list');
  await button(page, '新增').first().click();
  const dealer = dialog(page, '新增经销商');
  await fill(dealer, {
    经销商编码: 'HZ01',
    名称: '杭州晨光商贸',
    联系人: '王敏',
    '月目标（台）': '20',
  });
  await choose(dealer, '销售区域', '华东');
  await fill(dealer, { 统一社会信用代码: '91350100M000100Y44' });
  await button(dealer, '保存').click();
  await expect(dealer.getByText('校验位不正确')).toBeVisible();
  await shoot(page, 'network-dealer-form');
  await fill(dealer, { 统一社会信用代码: '91350100M000100Y43' });
  await save(dealer);

  await act(row(page, 'HZ01'), '开通账号');
  const login = dialog(page, /开通账号/);
  await fill(login, { 登录账号: 'wangmin', 密码: PASSWORD });
  await choose(login, '角色', '经销商');
  await save(login, '保存');
  await shoot(page, 'network-dealers');
  expect(await (await admin.signIn('wangmin')).list('dealer')).toMatchObject([
    { logins: 'wangmin' },
  ]);
});

test('a chain gathers its stores across dealers, and lends them its channel', async ({ page }) => {
  const { east, south, hq } = await network();
  await enter(page, hq, '/dealer/channel');
  await button(page, '新增').first().click();
  const channel = dialog(page, '新增渠道');
  await fill(channel, { 渠道名称: '社区早餐' });
  await choose(channel, '业态', '早餐店');
  await save(channel);

  await page.goto('/dealer/chain');
  await button(page, '新增').first().click();
  const chain = dialog(page, '新增连锁');
  await fill(chain, { 品牌: '老街' });
  await choose(chain, '渠道', '社区早餐');
  await save(chain);
  const [brand] = await hq.list('dealer/chain');
  for (const [{ login }, name, districtCode] of [
    [east, '老街西湖店', '330106'],
    [south, '老街天河店', '440106'],
  ] as const) {
    const place = { districtCode, address: `${name}路 1 号`, phone: '13800138000' };
    await login.add('terminal', { name, chainId: brand?.id, ...place });
  }
  await page.reload();
  await expect(row(page, '老街').getByRole('cell', { name: '2', exact: true })).toBeVisible();
  await shoot(page, 'network-chains');

  await page.goto('/dealer/channel');
  await expect(row(page, '社区早餐')).toBeVisible();
  await shoot(page, 'network-channels');
  await button(page, '社区早餐').click();
  await page.getByRole('tab', { name: '终端' }).click();
  await expect(row(dialog(page, '社区早餐'), '老街')).toHaveCount(2);
});

test('a dealer registers a shop on a phone, with its position, a photo and a licence', async ({
  page,
  context,
}) => {
  const { east, hq } = await network();
  await context.grantPermissions(['geolocation']);
  await context.setGeolocation({ latitude: 30.2741, longitude: 120.1551, accuracy: 12 });
  await page.setViewportSize(PHONE);
  await enter(page, east.login, '/terminal/list');
  await button(page, '新增').first().click();
  const form = dialog(page, '新增终端');
  await fill(form, {
    名称: '老街豆浆',
    地址: '文三路 88 号',
    电话: '0571-88886666',
    联系人: '陈老板',
  });
  await pickDistrict(form, '所在地区', '杭州 西湖', '西湖区');
  await form
    .locator('input[type=file][capture]')
    .setInputFiles({ name: '门头.png', mimeType: 'image/png', buffer: DOT });
  await button(form, '使用当前位置').click();
  await expect(field(form, '纬度')).toHaveValue('30.2741');
  await expect(form.getByText('误差约 12 米')).toBeVisible();
  await shoot(page, 'network-phone-form');
  await save(form);
  await shoot(page, 'network-phone-list');

  await act(row(page, '老街豆浆'), '终端信息');
  await expect(heading(page, '老街豆浆')).toBeVisible();
  await expect(page.getByRole('link', { name: '地图' })).toHaveAttribute(
    'href',
    /120\.1551%2C30\.2741/,
  );
  await button(page, '登记证照').click();
  const licence = dialog(page, '新增证照');
  await fill(licence, { 证照编号: 'JY23301060012345', 有效期至: '2026-03-20' });
  await field(licence, '证照编号').click();
  await choose(licence, '类型', '食品经营许可证');
  await save(licence);
  await expect(page.getByText('食品经营许可证将于 2026-03-20 到期')).toBeVisible();
  await shoot(page, 'network-phone-info');

  await page.setViewportSize({ width: 1440, height: 900 });
  await hq.add('terminal', {
    name: '天河早餐',
    districtCode: '440106',
    address: '体育西路 6 号',
    phone: '13800138000',
  });
  await enter(page, hq, '/terminal/info');
  await expect(page.getByRole('link', { name: /天河早餐/ })).toBeVisible();
  await shoot(page, 'network-finder');
  await page.getByText('证照预警').click();
  await expect(page.getByRole('link', { name: /天河早餐/ })).toBeHidden();
  await page.getByRole('link', { name: /老街豆浆/ }).click();
  await button(page, '开业').click();
  await save(dialog(page, /^开业/), '开业');
  await expect(page.getByText('营业中', { exact: true })).toBeVisible();
  await shoot(page, 'network-info');
  await page.goto('/terminal/list');
  await expect(row(page, '天河早餐')).toContainText('总部直供');
  await shoot(page, 'network-terminals');
});

test('a shop goes from one dealer to another, each step by its own party', async ({ page }) => {
  const { admin, east, south, hq } = await network();
  const shop = {
    name: '老街豆浆',
    districtCode: '330106',
    address: '文三路 88 号',
    phone: '13800138000',
  };
  await admin.call('POST', 'terminal/open', { id: (await east.login.add('terminal', shop)).id });

  await page.setViewportSize(PHONE);
  await enter(page, east.login, '/terminal/list');
  await act(row(page, '老街豆浆'), '申请转移');
  const request = dialog(page, '申请转移');
  await fill(request, { 转入经销商编码: 'GZ99', 转移原因: '店主改由广州穗丰供货' });
  await button(request, '提交申请').click();
  await expect(request.getByText('没有编码为「GZ99」的经销商')).toBeVisible();
  await shoot(page, 'network-phone-transfer');
  await fill(request, { 转入经销商编码: 'gz01' });
  await save(request, '提交申请');

  await enter(page, south.login, '/terminal/transfer');
  await act(row(page, 'ZY202603020001'), '接收');
  await expect(dialog(page, /^接收/)).toContainText('浙江省杭州市西湖区文三路 88 号');
  await shoot(page, 'network-phone-accept');
  await save(dialog(page, /^接收/), '接收');

  await page.setViewportSize({ width: 1440, height: 900 });
  await enter(page, hq, '/terminal/transfer');
  await button(page, 'ZY202603020001').click();
  const detail = dialog(page, /^ZY202603020001/);
  await button(detail, '批准').click();
  await expect(dialog(page, /^批准/)).toContainText('店主改由广州穗丰供货');
  await shoot(page, 'network-transfer-decision');
  await save(dialog(page, /^批准/), '批准');
  await expect(button(detail, '批准')).toBeHidden();
  await shoot(page, 'network-transfer');
  expect(await south.login.list('terminal')).toMatchObject([{ name: '老街豆浆' }]);
  expect(await east.login.list('terminal')).toEqual([]);
});
