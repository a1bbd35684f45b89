import { DeleteOutlined, PlusOutlined } from '@ant-design/icons';
import { Button } from 'antd';
import type { ReactNode } from 'react';
import type { Values } from '../../api/rows';
import type { FieldDescription } from '../../api/types';
import { IconButton } from '../../ui/IconButton';
import styles from './Lines.module.css';
import { defaultValues } from './values';

export interface LineCell {
  field: FieldDescription;
  'aria-label': string;
  value: unknown;
  onChange: (value: unknown) => void;
}

interface Props {
  id?: string;
  field: FieldDescription;
  value: Values[];
  onChange: (lines: Values[]) => void;
  control: (cell: LineCell) => ReactNode;
}

/** Edits a field's lines as a table, or on a phone as a stack of cards. */
export function LinesInput({ id, field, value, onChange, control }: Props) {
  const columns = field.fields.filter((column) => column.onAdd);
  const set = (place: number, change: Values) =>
    onChange(value.with(place, { ...value[place], ...change }));

  return (
    <div>
      {value.length > 0 && (
        <table className={`${styles.lines} ${styles.editor}`} aria-label={field.label}>
          <thead>
            <tr>
              {columns.map(({ name, label, kind }) => (
                <th key={name} data-kind={kind}>
                  {label}
                </th>
              ))}
              <td className={styles.remove} />
            </tr>
          </thead>
          <tbody>
            {value.map((line, place) => (
              <tr key={place}>
                {columns.map((column) => (
                  <td key={column.name} data-label={column.label}>
                    {control({
                      field: column,
                      'aria-label': `第 ${place + 1} 行${column.label}`,
                      value: line[column.name],
                      onChange: (cell) => set(place, { [column.name]: cell }),
                    })}
                  </td>
                ))}
                <td className={styles.remove}>
                  <IconButton
                    label={`删除第 ${place + 1} 行`}
                    icon={<DeleteOutlined />}
                    onClick={() => onChange(value.toSpliced(place, 1))}
                  />
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
      <Button
        id={id}
        block
        type="dashed"
        aria-label={`添加一行${field.label}`}
        icon={<PlusOutlined aria-hidden />}
        onClick={() => onChange([...value, defaultValues(columns)])}
      >
        添加一行
      </Button>
    </div>
  );
}
