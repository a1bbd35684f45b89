export const pages = {
  'visits/Patrols': () => import('./PatrolsPage'),
  'visits/Tours': () => import('./ToursPage'),
};
