interface Props {
  /** The tenant's own image. Without one, our mark is drawn in the theme's colour. */
  src?: string | null;
  name: string;
  size?: number;
  color?: string;
}

export function Logo({ src, name, size = 32, color = 'var(--ant-color-primary)' }: Props) {
  const style = { flex: 'none', width: size, height: size, borderRadius: size / 4 };
  if (src) return <img src={src} alt={`${name}标识`} style={{ ...style, objectFit: 'contain' }} />;
  return (
    <svg viewBox="0 0 32 32" style={style} aria-hidden>
      <rect width="32" height="32" fill={color} />
      <g transform="rotate(40 16 16)">
        <ellipse cx="16" cy="16" rx="7" ry="10" fill="#fff" />
        <path d="M16 6c-4 7 4 13 0 20" fill="none" stroke={color} strokeWidth="1.8" />
      </g>
    </svg>
  );
}
