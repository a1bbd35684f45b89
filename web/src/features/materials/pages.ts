export const pages = {
  'materials/Stock': () => import('./StockPage'),
  'materials/Counts': () => import('./CountsPage'),
};
