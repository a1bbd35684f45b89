import type { ReactNode } from 'react';
import { Link } from 'react-router';

interface Props {
  /** A field's `href`: null when this user may not open the page. */
  href: string | null | undefined;
  value: unknown;
  children?: ReactNode;
}

/** A value that names a row, as a link to it where the user may follow one. */
export function Reference({ href, value, children = String(value) }: Props) {
  return href ? <Link to={href + encodeURIComponent(String(value))}>{children}</Link> : children;
}
