import type { DictItem } from './types';

export type Dictionaries = Record<string, DictItem[]>;

const KEY = 'UI_CACHE_DB_DICT_DATA';
const LIFETIME_MS = 7 * 24 * 60 * 60 * 1000;

interface Stored {
  dictionaries: Dictionaries;
  /** Epoch milliseconds. */
  expiresAt: number;
}

function read(): Stored | undefined {
  try {
    const stored: Stored | null = JSON.parse(localStorage.getItem(KEY) ?? 'null');
    return stored?.dictionaries && stored.expiresAt > Date.now() ? stored : undefined;
  } catch {
    return undefined;
  }
}

function write(stored: Stored): void {
  try {
    localStorage.setItem(KEY, JSON.stringify(stored));
  } catch {
    // With the storage full, pickers wait for the server instead.
    forgetDictionaries();
  }
}

export function cachedDictionary(code: string): DictItem[] | undefined {
  const dictionaries = read()?.dictionaries ?? {};
  return Object.hasOwn(dictionaries, code) ? dictionaries[code] : undefined;
}

/** Keeps all of a tenant's dictionaries for seven days, or until the session ends. */
export function keepDictionaries(dictionaries: Dictionaries): void {
  write({ dictionaries, expiresAt: Date.now() + LIFETIME_MS });
}

/** Starts no cache of its own, so an answer that comes after a logout leaves nothing behind. */
export function updateDictionary(code: string, items: DictItem[]): void {
  const stored = read();
  if (stored) write({ ...stored, dictionaries: { ...stored.dictionaries, [code]: items } });
}

export function forgetDictionaries(): void {
  globalThis.localStorage?.removeItem(KEY);
}
