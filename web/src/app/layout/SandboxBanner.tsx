import { ExperimentOutlined } from '@ant-design/icons';
import { Alert } from 'antd';

export function SandboxBanner() {
  return (
    <Alert
      banner
      role="note"
      icon={<ExperimentOutlined aria-hidden />}
      title="沙箱环境：仅供培训和测试，业务时间可以调整。"
      style={{ paddingBlock: 4, paddingInline: 'var(--inset)' }}
    />
  );
}
