import { InputNumber, type InputNumberProps } from 'antd';
import { fenToYuan, yuanToFen } from '../../ui/money';

interface Props extends Omit<InputNumberProps<string>, 'value' | 'onChange'> {
  /** In fen. */
  value: number | null;
  onChange: (fen: number | null) => void;
}

/** Shows yuan and gives fen. */
export function MoneyInput({ value, onChange, ...props }: Props) {
  return (
    <InputNumber<string>
      stringMode
      precision={2}
      controls={false}
      prefix="¥"
      max="999999999999.99"
      min="-999999999999.99"
      value={value === null ? null : fenToYuan(value)}
      onChange={(yuan) => onChange(yuan === null ? null : yuanToFen(yuan))}
      {...props}
    />
  );
}
