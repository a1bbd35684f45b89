export const pages = {
  'account/ApiKeys': () => import('./ApiKeysPage'),
  'account/SignInSettings': () => import('./signIn/SignInSettingsPage'),
  'account/center/Index': () => import('./CenterPage'),
  'account/settings/Index': () => import('./settings/SettingsPage'),
};
