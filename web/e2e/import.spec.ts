import { expect, type Page } from '@playwright/test';
import type { Api } from './support/api';
import { test } from './support/fixtures';
import { csv, downloadSheet, upload, workbook } from './support/sheets';
import {
  button,
  choose,
  dialog,
  enter,
  field,
  listRows,
  listTotal,
  row,
  save,
  shoot,
} from './support/ui';

async function openWizard(page: Page, admin: Api) {
  await admin.addModels();
  await enter(page, admin, '/machine/list');
  await button(page, '导入').click();
  return dialog(page, '导入机器');
}

test('a sheet with its own headers is imported through mapping and defaults, then undone', async ({
  page,
  admin,
}) => {
  const wizard = await openWizard(page, admin);
  const template = await downloadSheet(page, button(wizard, '下载模板'), '机器编号');
  expect(template.headers).toEqual([
    '机器编号',
    '机型',
    'IMEI',
    '出厂日期',
    'ICCID',
    '仓库',
    '备注',
  ]);

  await upload(
    wizard,
    await workbook('盘点.xlsx', {
      去年: [
        ['机器编号', '机型'],
        ['OLD-1', 'DJ-200'],
      ],
      今年: [
        ['铭牌', '备注', '盘点人'],
        ['N-1', '一楼', '小李'],
        ['N-2', '二楼', '小李'],
      ],
    }),
  );
  await expect(button(wizard, '导入 1 行')).toBeEnabled();
  await choose(wizard, '工作表', '今年');
  await expect(wizard.getByRole('alert').filter({ hasText: '机器编号' })).toBeVisible();
  await expect(button(wizard, '没有可导入的行')).toBeDisabled();

  await choose(wizard, '铭牌', '机器编号');
  await choose(wizard, '机型', '现磨咖啡机');
  await expect(row(wizard, 'N-2')).toContainText('KF-80');
  await shoot(page, 'import-mapping');
  await button(wizard, '导入 2 行').click();
  await expect(wizard.getByText('全部导入成功')).toBeVisible();
  expect(await admin.list('machine', 'column=sn&order=asc')).toMatchObject([
    { sn: 'N-1', modelCode: 'KF-80', remark: '一楼' },
    { sn: 'N-2', modelCode: 'KF-80', remark: '二楼' },
  ]);

  await wizard.getByRole('tab', { name: '导入记录' }).click();
  await button(row(wizard, '盘点.xlsx'), '撤销').click();
  await shoot(page, 'import-undo');
  await save(dialog(page, '撤销导入'), '撤销');
  await expect(row(wizard, '盘点.xlsx')).toContainText('已撤销');
  await button(wizard, '关闭').click();
  await expect(page.getByText('还没有机器')).toBeVisible();
});

test('a corrected file updates rows by key, with the changes previewed', async ({
  page,
  admin,
}) => {
  const wizard = await openWizard(page, admin);
  const header = ['机器编号', '机型', '备注'];
  await upload(
    wizard,
    csv('一.csv', [header, ['A-1', 'DJ-200', '东仓'], ['A-2', 'DJ-200', '东仓']]),
  );
  await button(wizard, '导入 2 行').click();
  await button(wizard, '继续导入').click();

  await upload(
    wizard,
    csv('二.csv', [header, ['A-1', 'DJ-200', '西仓'], ['A-2', 'DJ-200', ''], ['A-3', 'KF-80', '']]),
  );
  const figures = wizard.getByRole('list', { name: '预览统计' });
  await expect(figures).toHaveText(/将新增 1.*有问题 2/);
  await wizard.getByRole('radio', { name: /按机器编号更新/ }).check();
  await expect(figures).toHaveText(/将新增 1.*将更新 1.*无变化 1.*有问题 0/);
  await expect(row(wizard, 'A-1')).toContainText('备注：东仓 → 西仓');
  await shoot(page, 'import-update');
  await button(wizard, '导入 2 行').click();
  await save(wizard, '完成');

  await expect(listRows(page)).toHaveCount(3);
  await expect(row(page, 'A-1')).toContainText('西仓');
  await expect(row(page, 'A-2')).toContainText('东仓');
});

test('a damaged file is refused by name, and another can be chosen', async ({ page, admin }) => {
  const wizard = await openWizard(page, admin);
  const whole = await workbook('台账.xlsx', {
    台账: [
      ['机器编号', '机型'],
      ['A-1', 'DJ-200'],
    ],
  });
  await upload(wizard, { ...whole, buffer: whole.buffer.subarray(0, 600) });
  await expect(wizard.getByRole('alert')).toContainText('无法导入「台账.xlsx」');
  await shoot(page, 'import-refused');
  await upload(wizard, whole);
  await expect(button(wizard, '导入 1 行')).toBeEnabled();
});

test('a large list is imported and exported as jobs, which the job centre keeps', async ({
  page,
  admin,
}) => {
  const wizard = await openWizard(page, admin);
  const serials = Array.from({ length: 6000 }, (_, index) => `L-${String(index).padStart(5, '0')}`);
  await upload(
    wizard,
    csv('全部.csv', [['机器编号', '机型'], ...serials.map((sn) => [sn, 'DJ-200'])]),
  );
  await button(wizard, '导入 6,000 行').click();
  await expect(wizard.getByRole('progressbar')).toBeVisible();
  await page.keyboard.press('Escape');
  await expect(listTotal(page)).toHaveText('共 6,000 条', { timeout: 60_000 });

  await button(page, '导出').click();
  const options = dialog(page, '导出机器');
  await expect(options).toContainText('后台');
  const exported = await downloadSheet(page, button(options, '导出'), '机器编号');
  expect(exported.rows.map(({ 机器编号 }) => 机器编号).sort()).toEqual(serials);
  await shoot(page, 'export-job');
  await button(page, '完成').click();

  await field(page, '任务中心').click();
  const centre = dialog(page, '任务中心');
  await expect(centre.getByRole('listitem')).toHaveText([
    /导出.*成功 6,000 条/,
    /导入.*成功 6,000 条/,
  ]);
  await shoot(page, 'jobs');
  const again = await downloadSheet(
    page,
    centre.getByRole('link', { name: '下载文件' }),
    '机器编号',
  );
  expect(again.rows).toHaveLength(6000);
});
