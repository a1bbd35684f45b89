import { DisconnectOutlined, WarningOutlined } from '@ant-design/icons';
import { Button } from 'antd';
import { Component, type ComponentType, Fragment, type ReactNode } from 'react';
import { ChunkLoadError } from '../ui/lazyChunk';
import { Placeholder } from '../ui/Placeholder';

interface Props {
  /** Wraps the apology, where the theme has crashed along with the children. */
  frame?: ComponentType<{ children: ReactNode }>;
  children: ReactNode;
}

export class CrashBoundary extends Component<Props, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error) {
    return { error };
  }

  override render() {
    const { frame: Frame = Fragment, children } = this.props;
    const { error } = this.state;
    if (!error) return children;

    const apology =
      error instanceof ChunkLoadError
        ? {
            icon: <DisconnectOutlined />,
            title: '页面加载失败',
            hint: `可能是网络中断，或系统刚刚更新。重新加载即可继续。（${error.code}）`,
          }
        : { icon: <WarningOutlined />, title: '页面出错了', hint: error.message };
    return (
      <Frame>
        <Placeholder {...apology}>
          <Button type="primary" onClick={() => location.reload()}>
            重新加载
          </Button>
        </Placeholder>
      </Frame>
    );
  }
}
