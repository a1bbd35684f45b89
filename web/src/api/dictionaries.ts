import { queryOptions } from '@tanstack/react-query';
import { client } from './client';
import {
  cachedDictionary,
  type Dictionaries,
  keepDictionaries,
  updateDictionary,
} from './dictionaryCache';
import { ApiError } from './errors';
import type { Query } from './http';
import type { CategoryBranch, DictItem } from './types';

/** The bases of two resources, and so the query keys that an edit of either makes stale. */
export const DICT_ITEMS = 'sys/dictItem';
export const CATEGORIES = 'sys/category';

/** `code` is a dictionary's, or `table,textColumn,codeColumn` for the rows of a page. */
async function ask<T>(verb: string, code: string, query?: Query): Promise<T> {
  if (!code.trim()) throw new ApiError('字典Code不能为空!', 200, 400);
  return client.get<T>(`sys/dict/${verb}/${encodeURIComponent(code)}`, query);
}

/** Answers from the browser's cache at once, and from the server as soon as it can. */
export const dictionaryQuery = (code: string) =>
  queryOptions({
    queryKey: [DICT_ITEMS, 'getDictItems', code],
    queryFn: async () => {
      const items = await ask<DictItem[]>('getDictItems', code);
      if (!code.includes(',')) updateDictionary(code, items);
      return items;
    },
    initialData: () => cachedDictionary(code),
    initialDataUpdatedAt: 0,
    staleTime: 30_000,
  });

export const dictionarySearchQuery = (code: string, keyword: string) =>
  queryOptions({
    queryKey: [DICT_ITEMS, 'loadDict', code, keyword],
    queryFn: () => ask<DictItem[]>('loadDict', code, { keyword }),
  });

/** The texts of values joined by commas, disabled ones too. Unknown values drop out. */
export const dictionaryTextsQuery = (code: string, key: string) =>
  queryOptions({
    queryKey: [DICT_ITEMS, 'loadDictItem', code, key],
    queryFn: () => ask<string[]>('loadDictItem', code, { key }),
    staleTime: 30_000,
  });

export const categoryBranchesQuery = (parent: { pid?: string; pcode?: string }) =>
  queryOptions({
    queryKey: [CATEGORIES, 'loadTreeData', parent],
    queryFn: () => client.get<CategoryBranch[]>(`${CATEGORIES}/loadTreeData`, parent),
  });

export const categoryNamesQuery = (ids: string) =>
  queryOptions({
    queryKey: [CATEGORIES, 'loadDictItem', ids],
    queryFn: () => client.get<string[]>(`${CATEGORIES}/loadDictItem`, { ids }),
  });

export async function reloadDictionaries(): Promise<void> {
  await client.get('sys/dict/refleshCache');
  keepDictionaries(await client.get<Dictionaries>('sys/dict/queryAllDictItems'));
}
