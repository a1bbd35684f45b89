export interface Branding {
  tenantId: number;
  code: string;
  name: string;
  primaryColor: string;
  logo?: string | null;
  sandbox: boolean;
  suspended: boolean;
}
export interface UserInfo {
  id: string;
  username: string;
  realname: string;
  nickname: string;
  avatar?: string | null;
  tenantId: number;
  dealerName?: string | null;
  roleNames: string[];
  now: string;
}
export interface LoginOut {
  token: string;
  userInfo: UserInfo;
}
export interface MenuNode {
  id: string;
  path: string;
  name: string;
  component: string;
  route: string;
  hidden?: boolean;
  redirect?: string | null;
  children?: MenuNode[];
  meta: {
    title: string;
    icon?: string | null;
    keepAlive: boolean;
    internalOrExternal: boolean;
    resource?: string | null;
  };
}
export interface PermissionsOut {
  menu: MenuNode[];
  auth: { action: string; type: string }[];
  allAuth: { action: string; type: string; status: string }[];
  roleCodes: string[];
}
export interface FieldDescription {
  name: string;
  label: string;
  kind:
    | 'text'
    | 'longText'
    | 'code'
    | 'integer'
    | 'money'
    | 'boolean'
    | 'date'
    | 'time'
    | 'choice'
    | 'choices'
    | 'link'
    | 'links'
    | 'color'
    | 'password'
    | 'id';
  required: boolean;
  onAdd: boolean;
  onEdit: boolean;
  readable: boolean;
  column: boolean;
  filter: boolean;
  importable: boolean;
  options: { value: string; text: string; color?: string | null }[];
  maxLength?: number | null;
  defaultValue?: unknown;
  help?: string | null;
  byCode: boolean;
}
export interface CommandDescription {
  name: string;
  title: string;
  confirm?: string | null;
  danger: boolean;
  bulk: boolean;
  fields: FieldDescription[];
}
export interface ResourceDescription {
  base: string;
  title: string;
  noun: string;
  titleField: string;
  keyField?: string | null;
  emptyHint?: string | null;
  searchHint?: string | null;
  fields: FieldDescription[];
  verbs: ('add' | 'edit' | 'delete' | 'import' | 'export' | 'history')[];
  commands: CommandDescription[];
  importLimits: { maxRows: number; maxBytes: number };
}
export interface LinkOption {
  value: string;
  text: string;
  disabled: boolean;
}
export interface FieldChange {
  field: string;
  label: string;
  from?: string | null;
  to?: string | null;
}
export interface HistoryEntry {
  at: string;
  by: string;
  action: string;
  changes: FieldChange[];
}
export interface Uploaded {
  uploadId: string;
  fileName: string;
}
export interface ImportReport {
  sheets: string[];
  sheet?: string | null;
  headerRow: number;
  columns: { header: string; field?: string | null; sample?: string | null }[];
  problem?: string | null;
  notes: string[];
  totalCount: number;
  successCount: number;
  errorCount: number;
  createCount: number;
  updateCount: number;
  unchangedCount: number;
  errors: { row: number; column: string; value: string; message: string }[];
  rows: Record<string, unknown>[];
  changes: { row: number; key: string; fields: FieldChange[] }[];
  batchId?: string | null;
  failedRowsUrl?: string | null;
}
export interface ImportBatch {
  id: string;
  fileName: string;
  createBy: string;
  createTime: string;
  createCount: number;
  updateCount: number;
  errorCount: number;
  undoneAt?: string | null;
}
export interface ExportResult {
  rowCount: number;
  fileName: string;
  fileUrl: string;
}
export interface BulkResult {
  successCount: number;
  errorCount: number;
}
export interface Job {
  id: string;
  kind: string;
  title: string;
  status: 'queued' | 'running' | 'done' | 'failed';
  done: number;
  total?: number | null;
  error?: string | null;
  result?: unknown;
  createTime: string;
  resource?: string | null;
}
export interface JobItem {
  rowId: string;
  label: string;
  ok: boolean;
  message?: string | null;
}
export interface PermissionNode {
  key: string;
  title: string;
  kind: 'folder' | 'page' | 'action' | 'field';
  grantable: boolean;
  children?: PermissionNode[] | null;
}
export interface PermissionTree {
  treeList: PermissionNode[];
  ids: string[];
}
export interface ClockOut {
  now: string;
  frozen: boolean;
}
