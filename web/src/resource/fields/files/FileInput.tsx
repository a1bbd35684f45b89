import { DeleteOutlined } from '@ant-design/icons';
import { useState } from 'react';
import type { Attachment, FileLimits } from '../../../api/types';
import { IconButton } from '../../../ui/IconButton';
import { describeLimits } from './attachments';
import { DropZone } from './DropZone';
import { FileChooser } from './FileChooser';
import { FileList } from './FileList';
import styles from './Files.module.css';
import { Transfers } from './Transfers';
import { useUploads } from './useUploads';

interface Props {
  /** `<base>/uploadFile`, with the field's name in `parts`; or `sys/common/upload`. */
  path: string;
  parts?: Record<string, string>;
  limits: FileLimits;
  /** What the record has already. */
  known?: Attachment[];
  onUploaded?: (file: Attachment) => void;
  id?: string;
  /** The files' paths. */
  value?: string[];
  onChange?: (paths: string[]) => void;
}

/** Uploads files as they are chosen. They become the record's when its form is saved. */
export function FileInput({ path, parts, limits, known = [], value = [], ...props }: Props) {
  const { onChange, onUploaded, ...control } = props;
  const [uploaded, setUploaded] = useState<Attachment[]>([]);
  const single = limits.most === 1;
  const uploads = useUploads<Attachment>({
    path,
    parts,
    limits,
    onUploaded: (file) => {
      setUploaded((all) => [...all, file]);
      onUploaded?.(file);
      onChange?.(single ? [file.path] : [...value, file.path]);
    },
  });
  const room = single ? 1 : limits.most - value.length - uploads.active;
  const add = (files: File[]) => uploads.add(files, room);
  const described = [...known, ...uploaded];
  const verb = single && value.length > 0 ? '更换' : '选择';

  return (
    <div className={styles.input}>
      <FileList
        files={value.flatMap((each) => described.find((file) => file.path === each) ?? [])}
        action={(file) => (
          <IconButton
            label={`移除 ${file.name}`}
            icon={<DeleteOutlined />}
            onClick={() => onChange?.(value.filter((each) => each !== file.path))}
          />
        )}
      />
      <Transfers uploads={uploads} />
      <DropZone onDrop={add}>
        <FileChooser {...control} limits={limits} disabled={room <= 0} onChoose={add}>
          {verb + (limits.imagesOnly ? '图片' : '文件')}
        </FileChooser>
        <span className={styles.hint}>{describeLimits(limits)}</span>
      </DropZone>
    </div>
  );
}
