import type { Values } from '../../api/rows';
import type { FieldDescription } from '../../api/types';
import { FieldValue } from './FieldValue';
import styles from './Lines.module.css';
import { asLines, isNumeric } from './values';

export function LinesTable({ field, row }: { field: FieldDescription; row: Values }) {
  const columns = field.fields.filter((column) => column.column);
  const align = (column: FieldDescription) => (isNumeric(column) ? styles.number : undefined);
  return (
    <div className={styles.scroller}>
      <table className={styles.lines} aria-label={field.label}>
        <thead>
          <tr>
            {columns.map((column) => (
              <th key={column.name} className={align(column)}>
                {column.label}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {asLines(row[field.name]).map((line, place) => (
            <tr key={place}>
              {columns.map((column) => (
                <td key={column.name} className={align(column)}>
                  <FieldValue field={column} row={line} />
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
