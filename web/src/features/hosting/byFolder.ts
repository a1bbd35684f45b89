/** Pages in menu order, grouped under their folders' titles. */
export function byFolder<T extends { folder: string }>(pages: T[]): [string, T[]][] {
  const folders = [...new Set(pages.map(({ folder }) => folder))];
  return folders.map((title) => [title, pages.filter(({ folder }) => folder === title)]);
}
