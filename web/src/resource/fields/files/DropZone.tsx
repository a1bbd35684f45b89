import { type ReactNode, useState } from 'react';
import styles from './Files.module.css';

interface Props {
  onDrop: (files: File[]) => void;
  children: ReactNode;
}

/** Takes files that are dropped on it, or pasted while the focus is inside. */
export function DropZone({ onDrop, children }: Props) {
  const [over, setOver] = useState(false);
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the chooser inside serves the keyboard
    <div
      className={styles.zone}
      data-over={over}
      onDragOver={(event) => {
        event.preventDefault();
        setOver(true);
      }}
      onDragLeave={() => setOver(false)}
      onDrop={(event) => {
        event.preventDefault();
        setOver(false);
        onDrop([...event.dataTransfer.files]);
      }}
      onPaste={(event) => onDrop([...event.clipboardData.files])}
    >
      {children}
    </div>
  );
}
