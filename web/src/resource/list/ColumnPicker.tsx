import { TableOutlined } from '@ant-design/icons';
import { Button, Checkbox, Flex, Popover } from 'antd';
import { IconButton } from '../../ui/IconButton';
import type { ColumnChoice } from './useColumnChoice';

export function ColumnPicker({ columns, locked }: { columns: ColumnChoice; locked: string }) {
  return (
    <Popover
      trigger="click"
      placement="bottomRight"
      title={
        <Flex justify="space-between" align="center">
          显示的列
          <Button type="link" size="small" onClick={columns.reset}>
            恢复默认
          </Button>
        </Flex>
      }
      content={
        <Flex vertical gap={6} style={{ maxHeight: '60vh', overflowY: 'auto' }}>
          {columns.available.map((field) => (
            <Checkbox
              key={field.name}
              checked={columns.visible.includes(field)}
              disabled={field.name === locked}
              onChange={(event) => columns.toggle(field.name, event.target.checked)}
            >
              {field.label}
            </Checkbox>
          ))}
        </Flex>
      }
    >
      <IconButton label="列设置" icon={<TableOutlined />} />
    </Popover>
  );
}
