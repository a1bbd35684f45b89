import { LOGIN_PATH, RECOVERY_PATH, REGISTER_PATH, REGISTERED_PATH } from './safeRedirect';

/** The pages that need no session, by route. */
export const visitorPages = {
  [LOGIN_PATH]: () => import('./LoginPage'),
  [REGISTER_PATH]: () => import('./RegisterPage'),
  [REGISTERED_PATH]: () => import('./RegisteredPage'),
  [RECOVERY_PATH]: () => import('./RecoveryPage'),
  '/user/callback/:tenant/:provider': () => import('./ProviderPage'),
};
