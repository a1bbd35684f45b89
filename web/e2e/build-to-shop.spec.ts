import { expect } from '@playwright/test';
import { Api } from './support/api';
import { test } from './support/fixtures';
import {
  act,
  button,
  choose,
  dialog,
  enter,
  field,
  fill,
  listRows,
  row,
  save,
  shoot,
} from './support/ui';

const SNS = ['DJ20-2603-00001', 'DJ20-2603-00002', 'DJ20-2603-00003'] as const;
const [SOLD, UNSOLD, FAULTY] = SNS;

/** On 2 March 2026: a model with its bill, 10 motors and 20 seals, and two dealers, one with a shop. */
async function business() {
  const admin = await Api.newTenant({ sandbox: true });
  await admin.call('POST', 'sandbox/clock', { now: '2026-03-02 10:00:00' });
  await admin.add('product/machine', { code: 'DJ20', name: '商用豆浆机', priceFen: 1_200_000 });
  const lines = [];
  for (const [code, name, quantity] of [
    ['MOTOR', '电机', 1],
    ['SEAL', '密封圈', 2],
  ] as const) {
    await admin.add('product/part', { code, name, priceFen: 12_000 });
    await admin.add('material/opening', { materialCode: code, quantity: 10 * quantity });
    lines.push({ partCode: code, quantity });
  }
  await admin.add('product/bom', { modelCode: 'DJ20', lines });
  const { id: dealerId } = await admin.add('dealer', { code: 'A', name: '杭州晨光' });
  const other = await admin.add('dealer', { code: 'B', name: '广州穗丰' });
  const shop = { name: '河坊豆浆', districtCode: '330106', address: '河坊街 1 号', dealerId };
  const { id } = await admin.add('terminal', { ...shop, phone: '13800138000' });
  await admin.call('POST', 'terminal/open', { id });
  const dealer = await admin.staff('dealer', { dealerId, realname: '王敏' });
  const stranger = await admin.staff('dealer', { dealerId: other.id, username: 'stranger' });
  return { admin, dealer, stranger };
}

test('a machine goes from the line to a shop, each step by its role', async ({ page }) => {
  test.slow();
  const { admin, dealer, stranger } = await business();
  const scanner = page.keyboard;

  await test.step('production releases three and builds them', async () => {
    await enter(page, await admin.staff('production'), '/production/order');
    await button(page, '新增').first().click();
    const order = dialog(page, '新增生产订单');
    await choose(order, '机型', '商用豆浆机');
    await fill(order, { 交期: '2026-03-10', 计划台数: '3' });
    await field(order, '计划台数').click();
    await save(order);
    await act(row(page, 'SC'), '下达');
    await button(dialog(page, /^下达/), '下达').click();
    const labels = page.getByRole('region', { name: '打印预览' }).getByRole('figure');
    await expect(labels).toContainText([...SNS]);

    await page.goto('/production/build');
    await button(page, '装配工位').click();
    await expect(dialog(page, '装配工位').getByRole('textbox')).toBeFocused();
    for (const sn of SNS) await scanner.type(`${sn}\n${sn}\n`);
    await expect(dialog(page, '装配工位')).toContainText('已完成 3 台');
  });

  await test.step('quality tests them', async () => {
    await enter(page, await admin.staff('quality'), '/quality/electrical-report');
    await button(page, '电检工位').click();
    const station = dialog(page, '电检工位');
    await expect(station.getByRole('textbox')).toBeFocused();
    for (const [place, earth] of ['0.05', '0.10', '0.12'].entries()) {
      await scanner.type(`${SNS[place]}\n${earth}\n500\n0.3\n1\n`);
    }
    await expect(station.getByRole('alert')).toContainText(`${FAULTY} 不合格`);
    await scanner.press('Escape');
    await expect(page.getByRole('list', { name: '一次合格率' })).toContainText('66.67%');
  });

  await test.step('the warehouse can receive only two, and ships them', async () => {
    await enter(page, await admin.staff('warehouse'), '/material/stock');
    await expect(row(page, '电机').getByRole('cell', { name: '7', exact: true })).toBeVisible();
    await expect(row(page, '密封圈').getByRole('cell', { name: '14', exact: true })).toBeVisible();

    await page.goto('/machine/stock');
    await button(page, '入库').click();
    const receipt = dialog(page, '机器入库');
    await field(receipt, '机器编号').pressSequentially(`${SNS.join('\n')}\n`);
    await expect(receipt.getByRole('status')).toHaveText('已录入 3 个，1 个有问题');
    await expect(receipt.getByRole('listitem').first()).toContainText(FAULTY);
    await shoot(page, 'line-to-shop-refused');
    await button(receipt, '移除有问题的').click();
    await field(receipt, '机器编号').press('Control+Enter');
    await expect(listRows(page)).toHaveCount(1);

    await page.reload();
    await button(page, '发货').click();
    const shipment = dialog(page, '机器发货');
    await choose(shipment, '经销商', '杭州晨光');
    await field(shipment, '机器编号').pressSequentially(`${SOLD}\n${UNSOLD}\n`);
    await field(shipment, '机器编号').press('Control+Enter');
    await expect(page.getByRole('region', { name: '打印预览' })).toContainText('合计 2 台');
  });

  await test.step('the dealer receives both and sells one', async () => {
    await enter(page, dealer, '/machine/stock');
    await act(row(page, 'FH'), '收货');
    await save(dialog(page, /^收货/), '确认收货');
    await admin.call('POST', 'sandbox/clock', { now: '2026-03-15 10:00:00' });
    await page.goto('/machine/sales-log');
    await button(page, '登记销售').first().click();
    const sale = dialog(page, '登记销售');
    await field(sale, '机器编号').pressSequentially(`${SOLD}\n`);
    await choose(sale, '终端', '河坊豆浆');
    await expect(sale).toContainText('保修至 2027-03-14，关键件至 2028-03-14');
    await save(sale, '登记');
  });

  await test.step('headquarters finds each where it should be', async () => {
    await enter(page, await admin.staff('hq'), '/machine/list');
    await expect(row(page, UNSOLD)).toContainText('经销商库存');
    await expect(row(page, FAULTY)).toContainText('已下线');
    await expect(row(page, SOLD)).toContainText('使用中');
    await shoot(page, 'line-to-shop-machines');
    await row(page, SOLD).getByRole('link', { name: '查看完整记录' }).click();
    await expect(page.getByRole('region', { name: '机器概况' })).toContainText('2027-03-14');
  });

  const timeline = page.url();
  await enter(page, admin, timeline);
  await expect(page.getByRole('region', { name: '机器履历' })).toContainText('电机');
  await shoot(page, 'line-to-shop-timeline');
  await enter(page, stranger, timeline);
  await expect(page.getByText(/没有找到/)).toBeVisible();
  await expect(page.getByRole('region', { name: '机器概况' })).toHaveCount(0);
});
