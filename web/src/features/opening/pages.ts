export const pages = {
  'machine/Opening': () => import('./OpeningPage'),
};
