export const pages = {
  'machine/Stock': () => import('./StockPage'),
  'machine/StockBalance': () => import('./BalancePage'),
};
