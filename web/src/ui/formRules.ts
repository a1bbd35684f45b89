import type { FormRule } from 'antd';

export const phoneRules: FormRule[] = [
  { required: true, message: '请输入手机号' },
  { pattern: /^\s*1\d{10}\s*$/, message: '手机号应为 1 开头的 11 位数字' },
];
