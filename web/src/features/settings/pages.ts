export const pages = {
  'settings/Business': () => import('./BusinessPage'),
};
