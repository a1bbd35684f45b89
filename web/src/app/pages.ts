import type { ComponentType } from 'react';
import type { MenuNode } from '../api/types';
import { lazyChunk } from './lazyChunk';

type PageComponent = ComponentType<{ node: MenuNode }>;

const ResourcePage = lazyChunk(() => import('../resource/ResourcePage'));

/** The bespoke pages, by the `component` of their menu item. */
const PAGES: Record<string, PageComponent> = {
  'dashboard/Analysis': lazyChunk(() => import('../features/dashboard/HomePage')),
  'system/LogList': lazyChunk(() => import('../features/system/logs/LogsPage')),
  'system/RoleList': lazyChunk(() => import('../features/system/roles/RolesPage')),
  'system/SandboxClock': lazyChunk(() => import('../features/system/sandbox/ClockPage')),
  'system/TenantList': lazyChunk(() => import('../features/system/tenants/TenantsPage')),
};

export function pageOf({ component }: MenuNode): PageComponent {
  return PAGES[component] ?? ResourcePage;
}
