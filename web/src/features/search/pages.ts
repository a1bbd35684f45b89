export const pages = {
  'machine/InfoSearch': () => import('./InfoSearchPage'),
};
