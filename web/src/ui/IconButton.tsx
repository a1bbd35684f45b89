import { Button, type ButtonProps } from 'antd';

/** A button with no text, named for screen readers and on hover. */
export function IconButton({ label, ...props }: ButtonProps & { label: string }) {
  return <Button type="text" aria-label={label} title={label} {...props} />;
}
