export const pages = {
  'system/AccessExplainer': () => import('./access/AccessPage'),
  'system/DepartList': () => import('./departments/DepartmentsPage'),
  'system/DepartUserList': () => import('./departments/MyDepartmentsPage'),
  'system/PermissionList': () => import('./menus/MenusPage'),
  'system/RoleList': () => import('./roles/RolesPage'),
  'system/UserList': () => import('./users/UsersPage'),
};
