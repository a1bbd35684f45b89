import { expect, type Page } from '@playwright/test';
import type { Values } from '../src/api/rows';
import type { Api } from './support/api';
import { test } from './support/fixtures';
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
  openFromMenu,
  row,
  save,
  shoot,
  shootBothWidths,
} from './support/ui';

const NOTICES = 'sys/annountCement';

const bell = (page: Page) => page.getByRole('banner').getByRole('button', { name: /^消息/ });
const popover = (page: Page) => dialog(page, '未读消息');
const expectUnread = (page: Page, count: number) =>
  expect(bell(page)).toHaveAccessibleName(count > 0 ? `消息，${count} 条未读` : '消息');

async function publish(admin: Api, announcement: Values) {
  const { id } = await admin.add(NOTICES, announcement);
  await admin.call('POST', `${NOTICES}/release`, { id });
}

test('an announcement is written, previewed, released, read by its chosen readers and revoked', async ({
  page,
  admin,
  newVisitor,
}) => {
  await admin.addUser('wangfang', '王芳');
  await admin.addUser('liqiang', '李强');
  const reader = await newVisitor();
  await enter(reader, await admin.signIn('wangfang'), '/');

  const editorScripts: string[] = [];
  page.on('request', (sent) => /RichTextEditor/.test(sent.url()) && editorScripts.push(sent.url()));
  await enter(page, admin, '/');
  await openFromMenu(page, '通知公告');
  await expect(page.getByText('还没有公告')).toBeVisible();
  expect(editorScripts).toEqual([]);
  const buffer = await page.screenshot({ clip: { x: 0, y: 0, width: 400, height: 110 } });

  await button(page, '新增').click();
  const form = dialog(page, '新增公告');
  const text = form.getByRole('textbox', { name: '正文' });
  await text.click();
  expect(editorScripts).not.toEqual([]);
  await page.keyboard.type('春节期间 <客服> 照常值班，');
  await button(form, '加粗').click();
  await page.keyboard.type('初七恢复发货');
  await button(form, '加粗').click();
  await page.keyboard.press('Enter');
  await button(form, '链接').click();
  await fill(dialog(page, '链接'), { 网址: '/product/part' });
  await save(dialog(page, '链接'), '确定');
  const chooser = page.waitForEvent('filechooser');
  await button(form, '插入图片').click();
  await (await chooser).setFiles({ name: '门店.png', mimeType: 'image/png', buffer });
  await expect(text.getByRole('img', { name: '门店.png' })).toBeVisible();
  const attachment = page.waitForEvent('filechooser');
  await field(form, '附件').click();
  await (await attachment).setFiles({
    name: '值班表.txt',
    mimeType: 'text/plain',
    buffer: Buffer.from('初一：王芳'),
  });
  await expect(button(form, '预览 值班表.txt')).toBeVisible();

  // The text outlives a visit to another tab.
  await page.goBack();
  await expect(form).toBeHidden();
  await page.goForward();
  await expect(text).toContainText('初七恢复发货');

  await fill(form, { 标题: '春节值班安排', 处理页面: 'machine' });
  await choose(form, '优先级', '紧急消息');
  await form.getByText('指定用户').click();
  await checkbox(form, '立即发布').check();
  await button(form, '保存并发布').click();
  await expect(form.getByText('请选择接收用户')).toBeVisible();
  await choose(form, '接收用户', '王芳');
  await choose(form, '接收用户', '李强');
  await button(form, '保存并发布').click();
  await expect(field(form, '处理页面')).toHaveAccessibleDescription(/以 \/ 开头/);
  await fill(form, { 处理页面: '/isps/userAnnouncement' });
  await shootBothWidths(page, 'announcement-editor');
  await button(form, '预览').click();
  const preview = dialog(page, '春节值班安排');
  await expect(preview.locator('strong')).toHaveText('初七恢复发货');
  await expect(button(preview, '预览 值班表.txt')).toBeVisible();
  await preview.getByRole('button', { name: '关闭' }).last().click();
  await save(form, '保存并发布');
  await expect(row(page, '春节值班安排')).toContainText(/已发布.*0 \/ 2/);
  await expectUnread(page, 0);

  await expectUnread(reader, 1);
  await bell(reader).click();
  await popover(reader)
    .getByRole('button', { name: /春节值班安排.*紧急消息/ })
    .click();
  const notice = dialog(reader, '春节值班安排');
  await expect(notice).toContainText('春节期间 <客服> 照常值班，初七恢复发货');
  await expect(notice.getByRole('link')).toHaveAttribute('href', '/product/part');
  await expect(notice.getByRole('img', { name: '门店.png' })).toHaveJSProperty('naturalWidth', 400);
  await expectUnread(reader, 0);
  await shoot(reader, 'notice');
  await button(notice, '预览 值班表.txt').click();
  await expect(dialog(reader, '值班表.txt')).toContainText('初一：王芳');
  await reader.keyboard.press('Escape');
  await save(notice, '去处理');
  await expect(reader.getByRole('list', { name: '消息' })).toContainText('春节值班安排');

  await button(page, '刷新列表').click();
  await expect(row(page, '春节值班安排')).toContainText('1 / 2');
  await shootBothWidths(page, 'announcements');
  await act(row(page, '春节值班安排'), '阅读情况');
  const readers = dialog(page, /阅读情况/);
  await expect(row(readers, '王芳')).toContainText(/\d\d:\d\d:\d\d/);
  await shoot(page, 'announcement-readers');
  await readers.getByText('未读 1').click();
  await expect(readers.locator('[data-row-key]')).toHaveText([/李强.*未读/]);
  await page.keyboard.press('Escape');

  await act(row(page, '春节值班安排'), '撤销');
  await save(dialog(page, /^撤销/), '撤销');
  await expect(reader.getByText('还没有消息')).toBeVisible();

  await act(row(page, '春节值班安排'), '编辑');
  const again = dialog(page, /^编辑/);
  await expect(again.getByRole('img', { name: '门店.png' })).toHaveJSProperty('naturalWidth', 400);
  await expect(again).toContainText('李强');
  const [stored] = await admin.list(NOTICES);
  await admin.call('PUT', `${NOTICES}/edit`, { id: stored?.id, msgAbstract: '别人写的' });
  await fill(again, { 标题: '春节值班安排（更正）' });
  await button(again, '保存草稿').click();
  await expect(again.getByRole('alert')).toContainText('刚被 boss 修改');
  await save(again, '保存草稿');
  expect(await admin.list(NOTICES)).toMatchObject([
    { titile: '春节值班安排（更正）', msgContent: stored?.msgContent, pictures: stored?.pictures },
  ]);
});

test('the bell lists both kinds, its modal goes full screen, and 我的消息 has them all', async ({
  page,
  admin,
}) => {
  for (let day = 1; day <= 9; day++) await publish(admin, { titile: `第 ${day} 周例会` });
  await publish(admin, { titile: '盘点通知', priority: 'M', msgAbstract: '周五下午停止出库' });
  await publish(admin, { titile: '停电通知', priority: 'H', msgContent: '<p>今晚十点</p>' });
  const direct = { openType: 'component', openPage: '/product/part?keyword=滤网' };
  await publish(admin, { titile: '滤网库存不足', msgCategory: 2, ...direct });
  await enter(page, admin, '/');
  await expectUnread(page, 12);

  await bell(page).press('Enter');
  await expect(popover(page)).toBeFocused();
  await expect(popover(page)).toHaveCSS('width', '300px');
  await expect(popover(page).getByRole('tab')).toHaveText(['通知(11)', '系统消息(1)']);
  await expect(popover(page).getByRole('listitem')).toHaveCount(5);
  for (const [tag, color] of Object.entries({ 紧急: 'red', 重要: 'orange', 一般: 'blue' })) {
    await expect(popover(page).getByText(`${tag}消息`).first()).toContainClass(`ant-tag-${color}`);
  }
  await shoot(page, 'bell');
  await page.keyboard.press('Escape');
  await expect(bell(page)).toBeFocused();

  await bell(page).click();
  await popover(page).getByText('停电通知').click();
  const notice = dialog(page, '停电通知');
  await expect(notice).toContainText(/发布人：.+发布时间：\d{4}-.+今晚十点/);
  await expect(button(notice, '去处理')).toHaveCount(0);
  await expect(notice).toHaveCSS('width', '864px');
  await button(notice, '全屏').click();
  await expect(notice).toHaveCSS('width', '1440px');
  await shoot(page, 'notice-fullscreen');
  await page.keyboard.press('Escape');
  await expectUnread(page, 11);

  await bell(page).click();
  await popover(page).getByRole('tab', { name: '系统消息(1)' }).click();
  await popover(page).getByText('滤网库存不足').click();
  await expect(page.getByRole('searchbox')).toHaveValue('滤网');
  await expectUnread(page, 10);

  await bell(page).click();
  await button(popover(page), '查看更多').click();
  await expect(page).toHaveURL('/isps/userAnnouncement');
  await expect(heading(page, '我的消息')).toBeVisible();
  const lines = page.getByRole('list', { name: '消息' }).getByRole('listitem');
  await expect(lines).toHaveCount(10);
  await shootBothWidths(page, 'inbox');
  await page.getByText('已读', { exact: true }).click();
  await expect(lines).toHaveText([/滤网库存不足/, /停电通知/]);
  await lines.last().click();
  await expect(notice).toHaveCSS('width', '864px');
  await page.keyboard.press('Escape');
  await page.getByText('未读 10').click();
  await fill(page, { 搜索标题: '盘点' });
  await expect(lines).toHaveText([/盘点通知.*周五下午停止出库/]);

  await page.setViewportSize({ width: 375, height: 740 });
  await bell(page).click();
  await expect(popover(page)).toBeInViewport({ ratio: 1 });
  await shoot(page, 'phone-bell');
  await popover(page).getByText('盘点通知').click();
  await expect(dialog(page, '盘点通知')).toHaveCSS('width', '375px');
  await shoot(page, 'phone-notice');
  await page.keyboard.press('Escape');
  await button(page, '全部标为已读').click();
  await expectUnread(page, 0);
});

test('the poll stops at an error, and the socket alone then brings a notice', async ({
  page,
  admin,
  expectedErrors,
}) => {
  expectedErrors.push(/status of 504/);
  await page.clock.install();
  const opened = page.waitForEvent('websocket');
  await enter(page, admin, '/');
  const socket = await opened;
  expect(socket.url()).toContain(`/jeecg-boot/websocket/${admin.userId}?ticket=`);

  let polls = 0;
  await page.route(/listByUser/, (route) => {
    polls++;
    return route.fulfill({ status: 504 });
  });
  await expect(page.getByText('网络超时')).toBeVisible();
  const heartbeat = socket.waitForEvent('framereceived');
  await page.clock.runFor(20_000);
  expect((await heartbeat).payload).toBe('{"cmd":"heartcheck"}');
  expect(polls).toBe(1);

  await page.unrouteAll();
  await publish(admin, { titile: '推送' });
  await expectUnread(page, 1);
});

test('where sockets are blocked the poll brings a notice, and its markup is cleaned when shown', async ({
  page,
  admin,
  expectedErrors,
}) => {
  // The browser reports the handler as the sanitizer parses it.
  expectedErrors.push(/inline event handler/);
  await page.routeWebSocket(/websocket/, (socket) => socket.close());
  await page.route(/listByUser/, async (route) => {
    const json = await (await route.fetch()).json();
    for (const notice of json.result.anntMsgList) {
      notice.msgContent =
        '<p style="position:fixed" onclick="alert(1)">正文</p><a href="javascript:alert(1)">链接</a>' +
        '<script>alert(1)</script><form><input></form>';
    }
    await route.fulfill({ json });
  });
  await Promise.all([page.waitForResponse(/listByUser/), enter(page, admin, '/')]);
  await publish(admin, { titile: '轮询' });
  await expectUnread(page, 1);
  await bell(page).click();
  await popover(page).getByText('轮询').click();
  await expect(dialog(page, '轮询').getByText('正文').locator('..')).toHaveJSProperty(
    'innerHTML',
    '<p>正文</p><a target="_blank" rel="noopener noreferrer">链接</a>',
  );
  await page.unrouteAll({ behavior: 'ignoreErrors' });
});
