import type { components } from './schema';

type Schemas = components['schemas'];

export type AccountOverview = Schemas['AccountOverview'];
export type Activity = Schemas['Activity'];
export type Attachment = Schemas['Attachment'];
export type Branding = Schemas['Branding'];
export type BulkResult = Schemas['BulkResult'];
export type CategoryBranch = Schemas['CategoryBranch'];
export type ClockOut = Schemas['ClockOut'];
export type CommandDescription = Schemas['CommandDescription'];
export type Departure = Schemas['Departure'];
export type Enrolment = Schemas['Enrolment'];
export type DataChange = Schemas['DataChange'];
export type DataSubject = Schemas['DataSubject'];
export type DataVersion = Schemas['DataVersion'];
export type DayVisits = Schemas['DayVisits'];
export type DeletedDictionary = Schemas['DeletedDictionary'];
export type DictItem = Schemas['DictItem'];
export type ExportResult = Schemas['ExportResult'];
export type FieldChange = Schemas['FieldChange'];
export type FieldDescription = Schemas['FieldDescription'];
export type FileLimits = Schemas['FileLimits'];
export type HistoryEntry = Schemas['HistoryEntry'];
export type ImportBatch = Schemas['ImportBatch'];
export type ImportColumn = Schemas['ImportColumn'];
export type ImportReport = Schemas['ImportReport'];
export type Job = Schemas['Job'];
export type JobItem = Schemas['JobItem'];
export type LinkOption = Schemas['LinkOption'];
export type LoginOut = Schemas['LoginOut'];
export type OwnSession = Schemas['OwnSession'];
export type PermissionNode = Schemas['PermissionNode'];
export type PermissionTree = Schemas['PermissionTree'];
export type ProviderProbe = Schemas['ProviderProbe'];
export type RecoveryCodesOut = Schemas['RecoveryCodes'];
export type ResourceDescription = Schemas['ResourceDescription'];
export type SignInOptions = Schemas['SignInOptions'];
export type SignInSettings = Schemas['SignInSettings'];
export type TwoStepLoginOut = Schemas['TwoStepLoginOut'];
export type ScheduleKind = Schemas['ScheduleKind'];
export type ScheduleRun = Schemas['ScheduleRun'];
export type StepOutcome = Schemas['StepOutcome'];
export type Uploaded = Schemas['Uploaded'];
export type UserInfo = Schemas['UserInfo'];
export type VisitTotals = Schemas['VisitTotals'];

/** With the parts of the wire format that a menu may carry but this server's leaves out. */
export type MenuNode = Omit<Schemas['MenuNode'], 'children'> & {
  children?: MenuNode[];
  alwaysShow?: boolean | null;
  meta: { url?: string | null; target?: string; hidden?: boolean; permissionList?: string[] };
};
export type PermissionsOut = Omit<Schemas['PermissionsOut'], 'menu'> & { menu: MenuNode[] };
