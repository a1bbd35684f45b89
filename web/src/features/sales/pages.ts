export const pages = {
  'sales/SalesLog': () => import('./log/SalesLogPage'),
  'sales/Market': () => import('./MarketPage'),
  'sales/TradeIns': () => import('./trade-in/TradeInsPage'),
  'sales/Requests': () => import('./RequestsPage'),
};
