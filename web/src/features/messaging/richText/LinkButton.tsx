import { LinkOutlined } from '@ant-design/icons';
import type { Editor } from '@tiptap/react';
import { Form, Input } from 'antd';
import { FormDialog } from '../../../resource/form/FormDialog';
import { IconButton } from '../../../ui/IconButton';
import { useShow } from '../../../ui/overlays';

const ADDRESS = /^(https?:\/\/|mailto:|tel:|\/)\S+$/i;

export function LinkButton({ editor, pressed }: { editor: Editor; pressed: boolean }) {
  const show = useShow();

  function setLink(href: string) {
    const chain = editor.chain().focus().extendMarkRange('link');
    if (!href) return chain.unsetLink().run();
    if (pressed || !editor.state.selection.empty) return chain.setLink({ href }).run();
    const marks = [{ type: 'link', attrs: { href } }];
    return chain.insertContent({ type: 'text', text: href, marks }).run();
  }

  const ask = () =>
    show(
      <FormDialog
        title="链接"
        okText="确定"
        initialValues={{ href: editor.getAttributes('link').href }}
        extra={
          <Form.Item
            name="href"
            label="网址"
            extra={pressed && '留空则去掉链接'}
            normalize={(text: string) => text.trim()}
            rules={[{ pattern: ADDRESS, message: '请输入以 https:// 开头的网址' }]}
          >
            <Input placeholder="https://" autoComplete="off" />
          </Form.Item>
        }
        onSubmit={async ({ href }) => setLink(String(href ?? ''))}
      />,
    );

  return <IconButton label="链接" icon={<LinkOutlined />} aria-pressed={pressed} onClick={ask} />;
}
