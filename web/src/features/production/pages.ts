export const pages = {
  'production/Boms': () => import('./BomsPage'),
  'production/Orders': () => import('./OrdersPage'),
  'production/Building': () => import('./BuildingPage'),
  'production/Electrical': () => import('./ElectricalPage'),
};
