export const pages = {
  'sales/SalesLog': () => import('./log/SalesLogPage'),
  'sales/Vetting': () => import('./VettingPage'),
  'sales/Market': () => import('./MarketPage'),
  'sales/TradeIns': () => import('./trade-in/TradeInsPage'),
  'sales/Requests': () => import('./RequestsPage'),
};
