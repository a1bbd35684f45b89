import { DisconnectOutlined, ExportOutlined } from '@ant-design/icons';
import { Button } from 'antd';
import type { MenuNode } from '../../api/types';
import { Page } from '../../ui/Page';
import { Placeholder } from '../../ui/Placeholder';
import { useLinks } from './useLinks';

const SANDBOX = 'allow-scripts allow-forms allow-popups allow-downloads allow-modals';

/** Another site inside a tab. Many sites refuse to be framed, hence the button. */
export default function FramePage({ node }: { node: MenuNode }) {
  const address = useLinks()(node);
  const { title } = node.meta;
  if (!address) {
    return (
      <Placeholder
        icon={<DisconnectOutlined />}
        title="菜单地址无效"
        hint="请管理员在「菜单管理」中把它改为 http 或 https 地址。"
      />
    );
  }
  return (
    <Page
      title={title}
      actions={
        <Button
          href={address.href}
          target="_blank"
          rel="noreferrer"
          icon={<ExportOutlined aria-hidden />}
        >
          在新窗口打开
        </Button>
      }
    >
      <iframe
        title={title}
        src={address.href}
        referrerPolicy="no-referrer"
        // What the gateway serves has our origin, and must not reach the stored session.
        sandbox={address.origin === location.origin ? SANDBOX : `${SANDBOX} allow-same-origin`}
        style={{ display: 'block', width: '100%', height: 'calc(100dvh - 250px)', border: 0 }}
      />
    </Page>
  );
}
