import { imageUrl } from '../../../api/http';
import type { Attachment } from '../../../api/types';
import { isImage } from './attachments';
import styles from './Files.module.css';

/** The image itself, or else the file's extension. */
export function Thumbnail({ file }: { file: Attachment }) {
  if (isImage(file)) {
    return <img className={styles.thumbnail} src={imageUrl(file.url)} alt="" loading="lazy" />;
  }
  return (
    <span className={`${styles.thumbnail} ${styles.extension}`} aria-hidden>
      {file.path.split('.').at(-1)}
    </span>
  );
}
