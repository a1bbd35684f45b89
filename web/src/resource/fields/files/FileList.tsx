import type { ReactNode } from 'react';
import type { Attachment } from '../../../api/types';
import { formatBytes } from '../../../ui/format';
import { useShow } from '../../../ui/overlays';
import { FilePreview } from './FilePreview';
import styles from './Files.module.css';
import { Thumbnail } from './Thumbnail';

interface Props {
  files: Attachment[];
  /** At the end of each line. */
  action?: (file: Attachment) => ReactNode;
}

const MOST_IN_A_CELL = 3;

/** A line for each file, which opens its preview. */
export function FileList({ files, action }: Props) {
  const show = useShow();
  return (
    <ul className={styles.lines}>
      {files.map((file, index) => (
        <li key={file.path} className={styles.line}>
          <button
            type="button"
            className={styles.opener}
            aria-label={`预览 ${file.name}`}
            onClick={() => show(<FilePreview files={files} start={index} />)}
          >
            <Thumbnail file={file} />
            <span className={styles.text}>
              <span className={styles.name}>{file.name}</span>
              <span className={styles.hint}>{formatBytes(file.size)}</span>
            </span>
          </button>
          {action?.(file)}
        </li>
      ))}
    </ul>
  );
}

/** The first few files as thumbnails, for a table's cell. */
export function FileStrip({ files }: { files: Attachment[] }) {
  const show = useShow();
  return (
    <span className={styles.strip}>
      {files.slice(0, MOST_IN_A_CELL).map((file, index) => (
        <button
          key={file.path}
          type="button"
          className={styles.opener}
          aria-label={`预览 ${file.name}`}
          title={file.name}
          onClick={() => show(<FilePreview files={files} start={index} />)}
        >
          <Thumbnail file={file} />
        </button>
      ))}
      {files.length > MOST_IN_A_CELL && (
        <span className={styles.hint}>+{files.length - MOST_IN_A_CELL}</span>
      )}
    </span>
  );
}
