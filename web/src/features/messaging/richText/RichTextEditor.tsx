import Image from '@tiptap/extension-image';
import { TableKit } from '@tiptap/extension-table';
import { EditorContent, useEditor } from '@tiptap/react';
import StarterKit from '@tiptap/starter-kit';
import { useMemo, useState } from 'react';
import { apiUrl } from '../../../api/http';
import type { Attachment, FileLimits } from '../../../api/types';
import { Transfers } from '../../../resource/fields/files/Transfers';
import { useUploads } from '../../../resource/fields/files/useUploads';
import { toShown, toStored } from './html';
import styles from './RichText.module.css';
import { Toolbar } from './Toolbar';

export interface RichContent {
  /** Empty when there is nothing to read. */
  html: string;
  /** The uploads that it shows. */
  pictures: Attachment[];
}

interface Props {
  label: string;
  /** Where pictures go. */
  upload: { path: string; parts: Record<string, string>; limits: FileLimits };
  id?: string;
  /** What it starts with: from then on the editor holds the text. */
  value?: RichContent;
  onChange?: (value: RichContent) => void;
}

const EXTENSIONS = [
  StarterKit.configure({ heading: { levels: [2, 3] }, link: { openOnClick: false } }),
  Image,
  TableKit,
];

/** The libraries behind it are large, so import it on demand. */
export default function RichTextEditor({ label, upload, id = '', value, onChange }: Props) {
  // A removed picture stays known, since Undo may bring it back.
  const [known] = useState(() => [...(value?.pictures ?? [])]);
  // Kept current, because the editor is built anew when its tab comes back into view.
  const content = useMemo(() => toShown(value?.html ?? '', known), [value?.html, known]);

  const uploads = useUploads<Attachment>({
    ...upload,
    onUploaded: (picture) => {
      known.push(picture);
      const image = { type: 'image', attrs: { src: apiUrl(picture.url), alt: picture.name } };
      // After the selection, which may be the picture before it.
      editor.chain().focus().insertContentAt(editor.state.selection.to, image).run();
    },
  });

  const editor = useEditor({
    extensions: EXTENSIONS,
    content,
    editorProps: {
      attributes: {
        id,
        class: styles.text ?? '',
        role: 'textbox',
        'aria-label': label,
        'aria-multiline': 'true',
      },
      // Word puts a picture of the copied text beside the text itself.
      handlePaste: (_, { clipboardData }) =>
        !clipboardData?.getData('text/plain') && take(clipboardData),
      handleDrop: (_, { dataTransfer }) => take(dataTransfer),
    },
    onUpdate: ({ editor }) => {
      const html = editor.isEmpty ? '' : toStored(editor.getHTML(), known);
      onChange?.({ html, pictures: known.filter(({ path }) => html.includes(path)) });
    },
  });

  function take(transfer: DataTransfer | null): boolean {
    const files = [...(transfer?.files ?? [])];
    if (files.length > 0) uploads.add(files);
    return files.length > 0;
  }

  return (
    <div className={styles.editor}>
      <Toolbar editor={editor} limits={upload.limits} onPictures={uploads.add} />
      <EditorContent editor={editor} />
      <div className={styles.transfers}>
        <Transfers uploads={uploads} />
      </div>
    </div>
  );
}
