export const pages = {
  'platform/GatewayRoutes': () => import('./gateway/GatewayPage'),
  'platform/Monitor': () => import('./monitor/MonitorPage'),
  'platform/PackageList': () => import('./packages/PackagesPage'),
  'platform/UsageList': () => import('./plan/UsagePage'),
  'system/Plan': () => import('./plan/PlanPage'),
  'system/TenantList': () => import('./tenants/TenantsPage'),
};
