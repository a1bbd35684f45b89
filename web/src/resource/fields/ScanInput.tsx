import { CloseOutlined, ScanOutlined } from '@ant-design/icons';
import { Button, Input, type InputProps } from 'antd';
import { type ClipboardEvent, type KeyboardEvent, useState } from 'react';
import { IconButton } from '../../ui/IconButton';
import styles from './ScanInput.module.css';
import { codesIn, withCodes } from './scan';

/** What the server says of one code. */
export interface Verdict {
  ok: boolean;
  text: string;
}

interface Props extends Omit<InputProps, 'value' | 'onChange'> {
  value: string[];
  onChange: (codes: string[]) => void;
  /** Shown beside each code. The bad ones come first. */
  verdictOf?: (code: string) => Verdict | undefined;
}

/** Collects codes from a barcode scanner, the keyboard or a pasted column. Ctrl+Enter sends its form. */
export function ScanInput({ value, onChange, verdictOf, ...props }: Props) {
  const [typed, setTyped] = useState('');
  const [repeated, setRepeated] = useState<string[]>([]);
  const isBad = (code: string) => verdictOf?.(code)?.ok === false;
  const bad = value.filter(isBad);
  const good = value.filter((code) => !isBad(code));

  function take(text: string) {
    setTyped('');
    if (codesIn(text).length === 0) return;
    const next = withCodes(value, codesIn(text));
    setRepeated(next.repeated);
    onChange(next.codes);
  }

  // A scanner ends each code with Enter, and some with two, so Enter alone never sends the form.
  function onEnter(event: KeyboardEvent<HTMLInputElement>) {
    event.preventDefault();
    take(typed);
    const { form } = event.currentTarget;
    if (event.ctrlKey || event.metaKey) setTimeout(() => form?.requestSubmit());
  }

  function onPaste(event: ClipboardEvent) {
    const text = event.clipboardData.getData('text');
    if (!/[\r\n\t]/.test(text)) return;
    event.preventDefault();
    take(`${typed}\n${text}`);
  }

  return (
    <div>
      <Input
        autoComplete="off"
        enterKeyHint="next"
        prefix={<ScanOutlined aria-hidden />}
        placeholder="扫码，或输入后回车，或粘贴一整列"
        {...props}
        value={typed}
        onChange={(event) => setTyped(event.target.value)}
        onKeyDown={(event) => {
          if (event.key === 'Enter' && !event.nativeEvent.isComposing) onEnter(event);
        }}
        onPaste={onPaste}
        onBlur={() => take(typed)}
      />
      <div className={styles.summary}>
        <output style={{ paddingTop: 0 }}>
          已录入 <strong>{value.length}</strong> 个
          {bad.length > 0 && <span className={styles.bad}>，{bad.length} 个有问题</span>}
          {repeated.length > 0 && `，重复的已略过：${repeated.slice(0, 3).join('、')}`}
          {repeated.length > 3 && ` 等 ${repeated.length} 个`}
        </output>
        {bad.length > 0 && (
          <Button type="link" size="small" onClick={() => onChange(good)}>
            移除有问题的
          </Button>
        )}
        {value.length > 1 && (
          <Button type="link" size="small" onClick={() => onChange([])}>
            清空
          </Button>
        )}
      </div>
      {value.length > 0 && (
        <ul className={styles.codes} aria-label="已录入的编号">
          {[...bad, ...good.toReversed()].map((code) => (
            <li key={code} className={isBad(code) ? styles.bad : undefined}>
              <span className={styles.code}>{code}</span>
              <span className={styles.verdict}>{verdictOf?.(code)?.text}</span>
              <IconButton
                label={`移除 ${code}`}
                size="small"
                icon={<CloseOutlined />}
                onClick={() => onChange(value.filter((each) => each !== code))}
              />
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}
