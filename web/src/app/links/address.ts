export interface Known {
  origin: string;
  /** The API's absolute address. */
  api: string;
  values: Record<string, string | number>;
}

/** How menus made for JeecgBoot name the API's address. */
const STOCK_API = /^window\._CONFIG\[['"]domianURL['"]]$/;

/**
 * Fills in the `{{names}}` of a menu's address. Nothing is evaluated, an unknown name becomes
 * empty, and the token has no name. Gives nothing unless the result is a web address.
 */
export function resolveAddress(template: string, { origin, api, values }: Known): URL | undefined {
  const filled = template.replace(/\{\{(.*?)}}|\$\{(.*?)}/g, (_, braced?: string, plain = '') => {
    const name = (braced ?? plain).trim();
    if (name === 'origin') return origin;
    if (name === 'api' || STOCK_API.test(name)) return api;
    return Object.hasOwn(values, name) ? encodeURIComponent(values[name] ?? '') : '';
  });
  if (!/^https?:\/\//i.test(filled) || !URL.canParse(filled)) return undefined;
  return new URL(filled);
}
