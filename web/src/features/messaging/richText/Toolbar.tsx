import {
  BoldOutlined,
  ClearOutlined,
  FontSizeOutlined,
  ItalicOutlined,
  MessageOutlined,
  OrderedListOutlined,
  PictureOutlined,
  RedoOutlined,
  StrikethroughOutlined,
  TableOutlined,
  UnderlineOutlined,
  UndoOutlined,
  UnorderedListOutlined,
} from '@ant-design/icons';
import { type ChainedCommands, type Editor, useEditorState } from '@tiptap/react';
import { Divider, Upload } from 'antd';
import type { ComponentType } from 'react';
import type { FileLimits } from '../../../api/types';
import { IconButton } from '../../../ui/IconButton';
import { PopupMenu } from '../../../ui/PopupMenu';
import { LinkButton } from './LinkButton';
import styles from './RichText.module.css';

type Step = (chain: ChainedCommands) => ChainedCommands;

/** By the editor's name for each. */
const FORMATS: Record<string, [label: string, icon: ComponentType, toggle: Step]> = {
  heading: ['小标题', FontSizeOutlined, (chain) => chain.toggleHeading({ level: 2 })],
  bold: ['加粗', BoldOutlined, (chain) => chain.toggleBold()],
  italic: ['斜体', ItalicOutlined, (chain) => chain.toggleItalic()],
  underline: ['下划线', UnderlineOutlined, (chain) => chain.toggleUnderline()],
  strike: ['删除线', StrikethroughOutlined, (chain) => chain.toggleStrike()],
  bulletList: ['项目符号', UnorderedListOutlined, (chain) => chain.toggleBulletList()],
  orderedList: ['编号', OrderedListOutlined, (chain) => chain.toggleOrderedList()],
  blockquote: ['引用', MessageOutlined, (chain) => chain.toggleBlockquote()],
};

const OUTSIDE_TABLE: Record<string, Step> = {
  插入表格: (chain) => chain.insertTable({ rows: 3, cols: 3 }),
};

const INSIDE_TABLE: Record<string, Step> = {
  在下方加一行: (chain) => chain.addRowAfter(),
  在右侧加一列: (chain) => chain.addColumnAfter(),
  删除本行: (chain) => chain.deleteRow(),
  删除本列: (chain) => chain.deleteColumn(),
  删除表格: (chain) => chain.deleteTable(),
};

interface Props {
  editor: Editor;
  limits: FileLimits;
  onPictures: (files: File[]) => void;
}

export function Toolbar({ editor, limits, onPictures }: Props) {
  const { active, canUndo, canRedo } = useEditorState({
    editor,
    selector: ({ editor }) => ({
      active: [...Object.keys(FORMATS), 'link', 'table'].filter((name) => editor.isActive(name)),
      canUndo: editor.can().undo(),
      canRedo: editor.can().redo(),
    }),
  });
  const run = (step: Step) => () => void step(editor.chain().focus()).run();
  const tableSteps = Object.entries(active.includes('table') ? INSIDE_TABLE : OUTSIDE_TABLE);

  return (
    <div className={styles.toolbar} role="toolbar" aria-label="格式">
      {Object.entries(FORMATS).map(([name, [label, Icon, toggle]]) => (
        <IconButton
          key={name}
          label={label}
          icon={<Icon />}
          aria-pressed={active.includes(name)}
          // The caret stays in the text, so that typing can go on at once.
          onMouseDown={(event) => event.preventDefault()}
          onClick={run(toggle)}
        />
      ))}
      <IconButton
        label="清除格式"
        icon={<ClearOutlined />}
        onClick={run((chain) => chain.unsetAllMarks().clearNodes())}
      />
      <Divider orientation="vertical" />
      <LinkButton editor={editor} pressed={active.includes('link')} />
      <Upload
        multiple
        hasControlInside
        accept={limits.extensions.map((extension) => `.${extension}`).join(',')}
        showUploadList={false}
        beforeUpload={(file, all) => {
          if (file === all[0]) onPictures(all);
          return Upload.LIST_IGNORE;
        }}
      >
        <IconButton label="插入图片" icon={<PictureOutlined />} />
      </Upload>
      <PopupMenu
        items={tableSteps.map(([label, step]) => ({ key: label, label, onClick: run(step) }))}
      >
        <IconButton label="表格" icon={<TableOutlined />} />
      </PopupMenu>
      <Divider orientation="vertical" />
      <IconButton
        label="撤销输入"
        icon={<UndoOutlined />}
        disabled={!canUndo}
        onClick={run((chain) => chain.undo())}
      />
      <IconButton
        label="重做"
        icon={<RedoOutlined />}
        disabled={!canRedo}
        onClick={run((chain) => chain.redo())}
      />
    </div>
  );
}
