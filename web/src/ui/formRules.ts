import type { FormRule } from 'antd';

export const phoneRules: FormRule[] = [
  { required: true, message: '请输入手机号' },
  { pattern: /^\s*1\d{10}\s*$/, message: '手机号应为 1 开头的 11 位数字' },
];

export const newPasswordRules = (label: string): FormRule[] => [
  { required: true, message: `请输入${label}` },
  { min: 8, max: 128, message: '密码须为 8 到 128 个字符' },
];

/** For a field that repeats the form's `password`. */
export const repeatedPasswordRules = (label: string): FormRule[] => [
  { required: true, message: `请确认${label}` },
  (form) => ({
    validator: async (_, value) => {
      if (value && value !== form.getFieldValue('password'))
        throw new Error('两次输入的密码不一样');
    },
  }),
];
