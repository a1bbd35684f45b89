import { type ComponentType, lazy } from 'react';

const TIMEOUT_MS = 120_000;

/** A page's code did not arrive: the network failed, or a release replaced the file. */
export class ChunkLoadError extends Error {
  override name = 'ChunkLoadError';

  /** Vite tells a missing style sheet from a missing script only by its message. */
  get code(): string {
    return this.message.includes('preload CSS') ? 'CSS_CHUNK_LOAD_FAILED' : this.name;
  }
}

export function lazyChunk<Props>(load: () => Promise<{ default: ComponentType<Props> }>) {
  return lazy(
    () =>
      new Promise<{ default: ComponentType<Props> }>((resolve, reject) => {
        const fail = (cause: unknown) => reject(new ChunkLoadError(String(cause), { cause }));
        const timer = setTimeout(fail, TIMEOUT_MS, 'timed out');
        load()
          .then(resolve, fail)
          .finally(() => clearTimeout(timer));
      }),
  );
}
