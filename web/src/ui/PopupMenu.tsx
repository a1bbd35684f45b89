import { Dropdown, type DropdownProps, type MenuProps } from 'antd';

interface Props extends Pick<DropdownProps, 'placement' | 'trigger' | 'children'> {
  items: MenuProps['items'];
  onPick?: (key: string) => void;
}

/** A menu that opens from its child, and takes the keyboard's focus. */
export function PopupMenu({ items, onPick, trigger = ['click'], ...dropdown }: Props) {
  const onClick: MenuProps['onClick'] = ({ key, domEvent }) => {
    // Or the same Enter would go on to press a button of the dialog that the item opens.
    domEvent.preventDefault();
    onPick?.(key);
  };
  return <Dropdown {...dropdown} trigger={trigger} autoFocus menu={{ items, onClick }} />;
}
