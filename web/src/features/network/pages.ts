export const pages = {
  'network/Dealers': () => import('./DealersPage'),
  'network/SalesAreas': () => import('./SalesAreasPage'),
  'network/TerminalInfo': () => import('./terminals/InfoPage'),
  'network/Terminals': () => import('./terminals/TerminalsPage'),
  'network/Transfers': () => import('./transfers/TransfersPage'),
};
