import { Tag } from 'antd';
import type { Notice } from './api';

const PRIORITIES = {
  L: { text: '一般消息', color: 'blue' },
  M: { text: '重要消息', color: 'orange' },
  H: { text: '紧急消息', color: 'red' },
};

export function PriorityTag({ priority }: Pick<Notice, 'priority'>) {
  const { text, color } = PRIORITIES[priority];
  return <Tag color={color}>{text}</Tag>;
}
