import { Input, type InputProps } from 'antd';
import { useState } from 'react';
import { useDraft } from './useDraft';

interface Props extends Omit<InputProps, 'value' | 'onChange'> {
  value: string;
  onSearch: (text: string) => void;
}

/** Searches as one types, but not on half-composed Chinese. */
export function SearchInput({ value, onSearch, ...props }: Props) {
  const [composing, setComposing] = useState(false);
  const { draft, setDraft, commit } = useDraft(value, onSearch, composing);
  return (
    <Input
      allowClear
      autoComplete="off"
      value={draft}
      onChange={(event) => setDraft(event.target.value)}
      onCompositionStart={() => setComposing(true)}
      onCompositionEnd={() => setComposing(false)}
      onPressEnter={commit}
      {...props}
    />
  );
}
