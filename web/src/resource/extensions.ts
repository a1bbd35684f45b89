import type { ReactNode } from 'react';
import type { Row } from '../api/rows';

export interface RowAction {
  title: string;
  danger?: boolean;
  onClick: () => void;
}

/** How a bespoke page adds to the generic one. */
export interface Extensions {
  /** Offered after 编辑 and before the server's commands. */
  rowActions?: (row: Row) => RowAction[];
  /** By field name: shows that field in the table and the detail view. */
  renderers?: Record<string, (row: Row) => ReactNode>;
  onAdded?: (row: Row) => void;
  /** Gets the answer of a row's command. */
  onCommanded?: (command: string, row: Row) => void;
  /** Shown under the fields of the add and edit forms, where `Form.useFormInstance` reads them. */
  formExtra?: (edited?: Row) => ReactNode;
}
