import { Button, Typography } from 'antd';
import type { Row } from '../../../api/rows';
import { Dialog } from '../../../ui/Dialog';
import { useOverlay } from '../../../ui/overlays';

export function LoginLinkDialog({ tenant, isNew }: { tenant: Row; isNew?: boolean }) {
  const { close } = useOverlay();
  const code = String(tenant.code);
  const link = `${location.origin}/user/login?${new URLSearchParams({ tenant: code })}`;
  return (
    <Dialog
      title={`「${tenant.name}」${isNew ? '已开通' : '的登录链接'}`}
      footer={
        <Button type="primary" onClick={close}>
          完成
        </Button>
      }
    >
      <Typography.Paragraph>
        把链接发给该企业的用户即可登录；也可以在登录页输入企业代码{' '}
        <Typography.Text code>{code}</Typography.Text>。
      </Typography.Paragraph>
      <Typography.Paragraph
        copyable={{ text: link, tooltips: ['复制链接', '已复制'] }}
        style={{ padding: '10px 12px', borderRadius: 8, background: 'var(--ant-color-bg-layout)' }}
      >
        <Typography.Link href={link} target="_blank">
          {link}
        </Typography.Link>
      </Typography.Paragraph>
    </Dialog>
  );
}
