import { PrinterOutlined } from '@ant-design/icons';
import { Button } from 'antd';
import type { ReactNode } from 'react';
import { createPortal } from 'react-dom';
import { Dialog } from './Dialog';
import { useOverlay } from './overlays';
import styles from './PrintDialog.module.css';

interface Props {
  title: string;
  /** As CSS has them: `A4` or `60mm 40mm`, and `12mm`. */
  paper?: { size: string; margin: string };
  /** Controls above the preview, which are not printed. */
  options?: ReactNode;
  children: ReactNode;
}

const A4 = { size: 'A4', margin: '14mm' };

/** Previews its children, and while it is open they are all that the browser prints. */
export function PrintDialog({ title, paper = A4, options, children }: Props) {
  const { open, close } = useOverlay();
  return (
    <Dialog
      title={title}
      width={860}
      footer={
        <>
          <Button onClick={close}>关闭</Button>
          <Button type="primary" icon={<PrinterOutlined aria-hidden />} onClick={() => print()}>
            打印
          </Button>
        </>
      }
    >
      {options}
      <section className={styles.preview} aria-label="打印预览">
        {children}
      </section>
      {open &&
        createPortal(
          <div className={styles.printed}>
            <style>{`@page { size: ${paper.size}; margin: ${paper.margin} }`}</style>
            {children}
          </div>,
          document.body,
        )}
    </Dialog>
  );
}
