import { expect, test } from 'vitest';
import { ChunkLoadError } from './lazyChunk';

test('a missing style sheet is told from a missing script', () => {
  expect(new ChunkLoadError('Unable to preload CSS for /a.css').code).toBe('CSS_CHUNK_LOAD_FAILED');
  expect(new ChunkLoadError('Failed to fetch /a.js').code).toBe('ChunkLoadError');
});
