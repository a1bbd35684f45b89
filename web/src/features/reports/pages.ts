export const pages = {
  'modules/online/cgreport/OnlCgreportHeadList': () => import('./ReportsPage'),
  'modules/online/cgreport/auto/OnlCgreportAutoList': () => import('./ReportPage'),
  'system/SysDataSourceList': () => import('./sources/DataSourcesPage'),
};
