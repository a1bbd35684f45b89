import { DownloadOutlined } from '@ant-design/icons';
import { Button, type ButtonProps } from 'antd';

export function ExportButton(props: ButtonProps) {
  return (
    <Button icon={<DownloadOutlined aria-hidden />} {...props}>
      导出
    </Button>
  );
}
