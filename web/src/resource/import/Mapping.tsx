import { Collapse, Form, Select, Typography } from 'antd';
import { useId, useState } from 'react';
import type { ImportPlan } from '../../api/resource';
import type { ImportReport, ResourceDescription } from '../../api/types';
import { FieldInput } from '../fields/FieldInput';
import { filledValues, isNeeded } from '../fields/values';
import styles from './Import.module.css';
import { fieldOf, remap } from './remap';

interface Props {
  resource: ResourceDescription;
  report: ImportReport;
  plan: ImportPlan;
  /** The names of the fields that may be given a default; by default, all. */
  defaultable?: string[];
  onChange: (change: Partial<ImportPlan>) => void;
}

/** Which column feeds which field, and the values of fields that the file lacks. */
export function Mapping({ resource, report, plan, defaultable, onChange }: Props) {
  const id = useId();
  const { columns } = report;
  const fields = resource.fields.filter((field) => field.importable);
  const mapped = columns.map((column) => fieldOf(column, plan)).filter(Boolean);
  const missing = fields.filter(
    ({ name }) => !mapped.includes(name) && (defaultable?.includes(name) ?? true),
  );
  const ignored = columns.length - mapped.length;

  // Stays out of the way until it needs attention; after that the user decides.
  const [open, setOpen] = useState<boolean>();
  if (open === undefined && (ignored > 0 || report.problem)) setOpen(true);
  if (columns.length === 0) return null;

  const body = (
    <Form layout="vertical" component="div">
      <div className={styles.grid}>
        {columns.map((column, index) => (
          <Form.Item
            key={index}
            label={column.header}
            htmlFor={`${id}${index}`}
            extra={
              <div className={styles.sample}>
                {column.sample ? `如：${column.sample}` : '（空）'}
              </div>
            }
          >
            <Select
              id={`${id}${index}`}
              prefix="→"
              status={fieldOf(column, plan) ? undefined : 'warning'}
              options={[
                { value: '', label: '不导入' },
                ...fields.map(({ name, label }) => ({ value: name, label })),
              ]}
              value={fieldOf(column, plan)}
              onChange={(field) => onChange(remap(plan, columns, column.header, field))}
            />
          </Form.Item>
        ))}
      </div>
      {missing.length > 0 && (
        <fieldset className={styles.defaults}>
          <legend>文件中没有的列，可统一填写默认值</legend>
          <div className={styles.grid}>
            {missing.map((field) => (
              <Form.Item
                key={field.name}
                label={field.label}
                htmlFor={`${id}${field.name}`}
                required={isNeeded(field)}
              >
                <FieldInput
                  id={`${id}${field.name}`}
                  base={resource.base}
                  field={field.kind === 'longText' ? { ...field, kind: 'text' } : field}
                  value={plan.defaults[field.name]}
                  onChange={(value) =>
                    onChange({
                      defaults: filledValues(missing, { ...plan.defaults, [field.name]: value }),
                    })
                  }
                />
              </Form.Item>
            ))}
          </div>
        </fieldset>
      )}
    </Form>
  );

  return (
    <Collapse
      size="small"
      activeKey={open ? 'mapping' : []}
      onChange={() => setOpen(!open)}
      items={[
        {
          key: 'mapping',
          label: (
            <>
              列对应与默认值{' '}
              <Typography.Text type="secondary">
                表头在第 {report.headerRow} 行，已对应 {mapped.length} 列
                {ignored > 0 && `，${ignored} 列不导入`}
              </Typography.Text>
            </>
          ),
          children: body,
        },
      ]}
    />
  );
}
