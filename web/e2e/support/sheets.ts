import type { Locator, Page } from '@playwright/test';
import { readSheet } from 'read-excel-file/node';
import writeExcelFile, { type SheetData } from 'write-excel-file/node';

export interface UploadFile {
  name: string;
  mimeType: string;
  buffer: Buffer;
}

export async function workbook(
  name: string,
  sheets: Record<string, SheetData>,
): Promise<UploadFile> {
  const all = Object.entries(sheets).map(([sheet, data]) => ({
    sheet,
    data,
    dateFormat: 'yyyy/m/d',
  }));
  return {
    name,
    mimeType: 'application/octet-stream',
    buffer: await writeExcelFile(all).toBuffer(),
  };
}

export function csv(name: string, rows: string[][]): UploadFile {
  return {
    name,
    mimeType: 'text/csv',
    buffer: Buffer.from(rows.map((cells) => cells.join(',')).join('\r\n')),
  };
}

/** A valid IMEI: fourteen digits, then their Luhn check digit. */
export function imei(serial: number): string {
  const body = `86012304${String(serial).padStart(6, '0')}`;
  const sum = [...body]
    .map((digit, index) => Number(digit) * (index % 2 === 1 ? 2 : 1))
    .reduce((total, value) => total + (value > 9 ? value - 9 : value), 0);
  return `${body}${(10 - (sum % 10)) % 10}`;
}

export async function upload(dialog: Locator, file: UploadFile): Promise<void> {
  const chooser = dialog.page().waitForEvent('filechooser');
  await dialog.getByRole('button', { name: /点击选择/ }).click();
  await (await chooser).setFiles(file);
}

/** Downloads a workbook, and reads the rows below the header that has `knownColumn`. */
export async function downloadSheet(page: Page, trigger: Locator, knownColumn: string) {
  const started = page.waitForEvent('download', { timeout: 60_000 });
  await trigger.click();
  const download = await started;
  const cells = await readSheet(await download.path(), { trim: false });
  const headerAt = cells.findIndex((line) => line.some((cell) => headerOf(cell) === knownColumn));
  const headers = (cells[headerAt] ?? []).map(headerOf);
  const rows = cells
    .slice(headerAt + 1)
    .map((line) => Object.fromEntries(headers.map((header, index) => [header, line[index]])));
  return { name: download.suggestedFilename(), headers, rows };
}

/** A template marks its required columns with a star. */
const headerOf = (cell: unknown) => String(cell).replace('*', '').trim();
