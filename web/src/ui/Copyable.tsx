import { Typography } from 'antd';

/** Text that is meant to be pasted somewhere else. */
export function Copyable({ label, children }: { label: string; children: string }) {
  return (
    <Typography.Paragraph
      copyable={{ text: children, tooltips: [`复制${label}`, '已复制'] }}
      style={{ padding: '10px 12px', borderRadius: 8, background: 'var(--ant-color-bg-layout)' }}
    >
      <output
        aria-label={label}
        style={{
          display: 'inline',
          fontFamily: 'var(--ant-font-family-code)',
          wordBreak: 'break-all',
        }}
      >
        {children}
      </output>
    </Typography.Paragraph>
  );
}
