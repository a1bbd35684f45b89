/** Read from index.html, so that whoever hosts the bundle elsewhere need not build it again. */
function setting(name: string): string | undefined {
  const tag = globalThis.document?.querySelector<HTMLMetaElement>(`meta[name="${name}"]`);
  return tag?.content.replace(/\/$/, '') || undefined;
}

export const API_BASE = setting('api-base') ?? '/jeecg-boot';
export const STATIC_BASE = setting('static-base') ?? API_BASE;
