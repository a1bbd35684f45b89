import { useEffect, useEffectEvent, useState } from 'react';

const PAUSE_MS = 400;

/**
 * Holds what is being typed, and commits it after a pause or on demand. While `paused`, as
 * during pinyin composition, it commits nothing by itself.
 */
export function useDraft<T>(value: T, onCommit: (value: T) => void, paused = false) {
  const [draft, setDraft] = useState(value);
  const [seen, setSeen] = useState(value);
  if (seen !== value) {
    setSeen(value);
    setDraft(value);
  }

  const commitLater = useEffectEvent(onCommit);
  useEffect(() => {
    if (paused || draft === value) return;
    const timer = setTimeout(() => commitLater(draft), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [draft, value, paused]);

  return { draft, setDraft, commit: () => draft !== value && onCommit(draft) };
}
