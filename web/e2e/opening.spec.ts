import { expect, type Page } from '@playwright/test';
import type { Api } from './support/api';
import { test } from './support/fixtures';
import { downloadSheet, upload, workbook } from './support/sheets';
import {
  button,
  choose,
  dialog,
  enter,
  heading,
  listRows,
  row,
  save,
  shoot,
  shootBothWidths,
} from './support/ui';

async function enterAsHq(page: Page, admin: Api) {
  await enter(page, await admin.staff('hq', { realname: '销售经理' }), '/machine/opening');
  return page.getByRole('main');
}

const WEST_LAKE = ['晨光商贸', '文三路店', 13800138000, '浙江省杭州市西湖区文三路 1 号'];
const LEDGER = [
  ['装机台账'],
  ['代理商', '门店名称', '联系电话', '详细地址', '铭牌', '购机日期'],
  [...WEST_LAKE, 'DJ-0001', '2024/3/15'],
  [...WEST_LAKE, 'DJ-0002', null],
  ['穗丰商贸', null, null, null, 'DJ-0003', null],
  ['津味厨具', '南京路店', 13800138002, '南京路 8 号', 'DJ-0004', null],
];

test('headquarters opens from its own ledger, which changes nothing the second time', async ({
  page,
  admin,
}) => {
  await admin.addModels();
  await admin.add('machine', { sn: 'DJ-0002', modelCode: 'DJ-200' });
  const main = await enterAsHq(page, admin);
  await expect(main.getByText('DJ-200 商用豆浆机')).toBeVisible();
  await shootBothWidths(page, 'opening-prepare');
  const template = await downloadSheet(page, button(main, '下载模板'), '机器编号');
  expect(template.headers).toEqual(expect.arrayContaining(['经销商', '终端', '保修截止']));

  await button(main, '表格已备好').click();
  await shoot(page, 'opening-upload');
  await upload(main, await workbook('台账.xlsx', { 台账: LEDGER }));
  await choose(main, '铭牌', '机器编号');
  await choose(main, '机型', 'DJ-200');
  const contents = main.getByRole('list', { name: '导入内容' });
  await expect(contents).toContainText('新建经销商 2新建终端 1新建机器 2从库存转入 1');
  await expect(row(main, '南京路 8 号')).toContainText('看不出所在地区');
  await main.getByRole('button', { name: /列对应与默认值/ }).click();
  await main.getByRole('tab', { name: '数据预览' }).click();
  await expect(row(main, 'DJ-0001')).toContainText('2025-03-14');
  await shoot(page, 'opening-preview');
  expect(await admin.list('dealer')).toEqual([]);

  await button(main, '导入 3 行').click();
  await expect(main.getByRole('link', { name: '下载失败的行' })).toBeVisible();
  await shoot(page, 'opening-result');
  await main.getByText('已导入的行').click();
  await expect(listRows(page)).toHaveCount(3);
  await shoot(page, 'opening-rows');
  await main.getByText('导入向导').click();
  await main.getByRole('link', { name: /核对市场机器/ }).click();
  await expect(heading(page, '市场机器')).toBeVisible();
  await expect(row(page, 'DJ-0001')).toContainText('文三路店');

  await page.goto('/machine/opening');
  await button(main, '表格已备好').click();
  await upload(main, await workbook('台账.xlsx', { 台账: LEDGER.slice(0, -1) }));
  await choose(main, '铭牌', '机器编号');
  await expect(main.getByText('表中的内容都已在系统中')).toBeVisible();
  await expect(button(main, '没有可导入的行')).toBeDisabled();
  await shoot(page, 'opening-again');

  await main.getByText('导入记录').click();
  await button(row(main, '台账.xlsx'), '撤销').click();
  await save(dialog(page, '撤销导入'), '撤销');
  expect(await admin.list('machine')).toMatchObject([{ sn: 'DJ-0002', status: 'in_stock' }]);
});

test('a tenant with no models is told to add them first', async ({ page, admin }) => {
  const main = await enterAsHq(page, admin);
  await main.getByRole('alert').getByRole('link', { name: '机器产品' }).click();
  await expect(heading(page, '机器产品')).toBeVisible();
});
