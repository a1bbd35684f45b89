import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import {
  cachedDictionary,
  forgetDictionaries,
  keepDictionaries,
  updateDictionary,
} from './dictionaryCache';

const sizes = [{ value: 's', text: '小杯', title: '小杯' }];

beforeEach(() => {
  const stored = new Map<string, string>();
  vi.useFakeTimers();
  vi.stubGlobal('localStorage', {
    getItem: (key: string) => stored.get(key) ?? null,
    setItem: (key: string, text: string) => stored.set(key, text),
    removeItem: (key: string) => stored.delete(key),
  });
});

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

test('dictionaries are kept for seven days', () => {
  keepDictionaries({ sizes });
  vi.advanceTimersByTime(604_800_000 - 1);
  expect(cachedDictionary('sizes')).toEqual(sizes);
  expect(cachedDictionary('constructor')).toBeUndefined();
  vi.advanceTimersByTime(1);
  expect(cachedDictionary('sizes')).toBeUndefined();
});

test('an answer that arrives after a logout is not kept', () => {
  keepDictionaries({});
  forgetDictionaries();
  updateDictionary('sizes', sizes);
  expect(cachedDictionary('sizes')).toBeUndefined();
});
