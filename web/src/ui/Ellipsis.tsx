import { Tooltip } from 'antd';

const segmenter = new Intl.Segmenter();

/** The first `length` characters, never cutting one in two. */
export function shorten(text: string, length = 25): string {
  if (text.length <= length) return text;
  const characters = Array.from(segmenter.segment(text), ({ segment }) => segment);
  return characters.length <= length ? text : `${characters.slice(0, length).join('')}…`;
}

/** Long text, cut short. The whole shows on hover, focus or touch. */
export function Ellipsis({ text, length }: { text: string; length?: number }) {
  const short = shorten(text, length);
  if (short === text) return text;
  return (
    <Tooltip title={text} trigger={['hover', 'focus']}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: focus is how a keyboard reads the rest */}
      <span tabIndex={0}>{short}</span>
    </Tooltip>
  );
}
