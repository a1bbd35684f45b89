export const pages = {
  'system/SysAnnouncementList': () => import('./announcements/AnnouncementsPage'),
  'system/UserAnnouncementList': () => import('./notices/InboxPage'),
  'modules/message/SysMessageTemplateList': () => import('./templates/TemplatesPage'),
  'modules/message/SysMessageList': () => import('./sent/SentPage'),
  'modules/message/Settings': () => import('./settings/SettingsPage'),
};
