import JsBarcode from 'jsbarcode';

/** The blank that a scanner needs on each side, in bar widths. */
const QUIET_ZONE = 10;

/** Code 128, stretched to its box. Text that the code cannot hold gives none. */
export function Barcode({ text, className }: { text: string; className?: string }) {
  if (!/^[ -~]+$/.test(text)) return null;
  const encoded: { encodings?: { data: string }[] } = {};
  JsBarcode(encoded, text, { format: 'CODE128' });
  const modules = encoded.encodings?.map(({ data }) => data).join('') ?? '';
  const bars = [...modules.matchAll(/1+/g)].map(
    ({ 0: bar, index }) => `M${index} 0h${bar.length}v1H${index}z`,
  );
  return (
    <svg
      className={className}
      role="img"
      aria-label="条形码"
      viewBox={`${-QUIET_ZONE} 0 ${modules.length + 2 * QUIET_ZONE} 1`}
      preserveAspectRatio="none"
      shapeRendering="crispEdges"
    >
      <path d={bars.join('')} />
    </svg>
  );
}
