import { useMemo } from 'react';
import type { Attachment } from '../../../api/types';
import { toShown } from './html';
import styles from './RichText.module.css';

export function RichText({ html, pictures }: { html: string; pictures: Attachment[] }) {
  const safe = useMemo(() => ({ __html: toShown(html, pictures) }), [html, pictures]);
  return <div className={styles.text} dangerouslySetInnerHTML={safe} />;
}
