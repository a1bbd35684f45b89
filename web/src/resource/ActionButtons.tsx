import { EllipsisOutlined } from '@ant-design/icons';
import { Button, Flex } from 'antd';
import { IconButton } from '../ui/IconButton';
import { PopupMenu } from '../ui/PopupMenu';
import type { RowAction } from './extensions';

interface Props {
  actions: RowAction[];
  /** How many buttons there is room for, counting the one that opens the rest. */
  room: number;
}

export function ActionButtons({ actions, room }: Props) {
  const shown = actions.length <= room ? actions : actions.slice(0, Math.max(room - 1, 0));
  const rest = actions.slice(shown.length);
  return (
    <Flex align="center">
      {shown.map(({ title, danger, onClick }) => (
        <Button key={title} type="link" size="small" danger={danger} onClick={onClick}>
          {title}
        </Button>
      ))}
      {rest.length > 0 && (
        <PopupMenu
          placement="bottomRight"
          items={rest.map(({ title, ...item }) => ({ key: title, label: title, ...item }))}
        >
          <IconButton label="更多操作" size="small" icon={<EllipsisOutlined />} />
        </PopupMenu>
      )}
    </Flex>
  );
}
