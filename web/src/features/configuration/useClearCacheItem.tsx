export function useClearCacheItem() {
  return null;
}
