import { ColorPicker, Input, type InputProps } from 'antd';
import { DEFAULT_COLOR, PRESET_COLORS } from '../../ui/color';

interface Props extends Omit<InputProps, 'value' | 'onChange'> {
  value: string;
  onChange: (color: string) => void;
}

const presets = [{ label: '推荐', colors: PRESET_COLORS.map(({ color }) => color) }];

/** A brand colour is usually pasted as a code, so the text box comes first. */
export function ColorInput({ value, onChange, ...props }: Props) {
  return (
    <Input
      placeholder="#1890ff"
      value={value}
      onChange={(event) => onChange(event.target.value.trim())}
      style={{ paddingBlock: 3, paddingRight: 3 }}
      suffix={
        <ColorPicker
          size="small"
          disabledAlpha
          presets={presets}
          value={/^#[\da-f]{6}$/i.test(value) ? value : DEFAULT_COLOR}
          onChange={(color) => onChange(color.toHexString())}
        />
      }
      {...props}
    />
  );
}
