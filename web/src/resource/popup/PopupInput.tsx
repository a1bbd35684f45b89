import { CloseCircleFilled, TableOutlined } from '@ant-design/icons';
import { Alert, Form, type FormInstance, Input } from 'antd';
import type { Values } from '../../api/rows';
import { IconButton } from '../../ui/IconButton';
import { useShow } from '../../ui/overlays';
import { type Mapping, mappingProblem, mapRows } from './mapping';
import { PopupDialog } from './PopupDialog';

interface Props extends Mapping {
  /** Which of `destFields` this control shows and gives; the first by default. */
  field?: string;
  /** The dialog's. */
  width?: number;
  multi?: boolean;
  /** Also sets every one of `destFields` in the form around it. */
  triggerChange?: boolean;
  disabled?: boolean;
  // A `Form.Item` supplies these, along with ARIA attributes that are passed on.
  id?: string;
  value?: string;
  onChange?: (value: string, values: Record<string, string>) => void;
}

/** A form control whose value is picked from a report: any resource, or one made in the designer. */
export function PopupInput(props: Props) {
  const { code, orgFields, destFields, field, width, multi, triggerChange, onChange, ...input } =
    props;
  const show = useShow();
  const form: FormInstance | undefined = Form.useFormInstance();
  const mapping = { code, orgFields, destFields };
  const problem = mappingProblem(mapping);
  if (problem) return <Alert type="error" showIcon title={problem} />;

  function take(rows: Values[]) {
    const values = mapRows(mapping, rows);
    if (triggerChange) form?.setFieldsValue(values);
    onChange?.((field ? values[field] : Object.values(values)[0]) ?? '', values);
  }
  const open = () => show(<PopupDialog code={code} multi={multi} width={width} onPick={take} />);

  return (
    <Input
      {...input}
      readOnly
      placeholder="请选择"
      aria-haspopup="dialog"
      styles={{ input: { cursor: 'pointer', textOverflow: 'ellipsis' } }}
      prefix={<TableOutlined aria-hidden />}
      suffix={
        <IconButton
          label="清空所选"
          size="small"
          icon={<CloseCircleFilled />}
          style={{ height: 22, opacity: 0.45, visibility: input.value ? undefined : 'hidden' }}
          disabled={input.disabled}
          onClick={() => take([])}
        />
      }
      onClick={open}
      onKeyDown={(event) => {
        if (event.key !== 'Enter' && event.key !== ' ') return;
        event.preventDefault();
        open();
      }}
    />
  );
}
