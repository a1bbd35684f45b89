export const pages = {
  'modules/oss/OSSFileList': () => import('./files/FilesPage'),
  'system/DataLogList': () => import('./dataLog/DataLogPage'),
  'system/DictList': () => import('./dictionaries/DictionariesPage'),
  'system/QuartzJobList': () => import('./schedules/SchedulesPage'),
  'system/SysCategoryList': () => import('./categories/CategoriesPage'),
  'system/SysCheckRuleList': () => import('./rules/CheckRulesPage'),
  'system/SysFillRuleList': () => import('./rules/FillRulesPage'),
};
