import DOMPurify from 'dompurify';
import { apiUrl } from '../../../api/http';
import type { Attachment } from '../../../api/types';

/** An inert copy of the markup, less all that could run, restyle the page or pass for a form. */
function parse(html: string): HTMLElement {
  return DOMPurify.sanitize(html, {
    RETURN_DOM: true,
    USE_PROFILES: { html: true },
    FORBID_TAGS: ['style', 'form', 'input', 'button', 'select', 'textarea', 'dialog'],
    FORBID_ATTR: ['style', 'class', 'id', 'name'],
  }) as HTMLElement;
}

function replaceSources(body: HTMLElement, replacements: Map<string, string>): void {
  for (const image of body.querySelectorAll('img')) {
    const source = replacements.get(image.getAttribute('src') ?? '');
    if (source) image.setAttribute('src', source);
  }
}

/** Safe to show. An uploaded picture is stored by its path, because its link expires. */
export function toShown(html: string, pictures: Attachment[]): string {
  const body = parse(html);
  replaceSources(body, new Map(pictures.map(({ path, url }) => [path, apiUrl(url)])));
  for (const link of body.querySelectorAll('a')) {
    link.setAttribute('target', '_blank');
    link.setAttribute('rel', 'noopener noreferrer');
  }
  return body.innerHTML;
}

export function toStored(html: string, pictures: Attachment[]): string {
  const body = parse(html);
  replaceSources(body, new Map(pictures.map(({ path, url }) => [apiUrl(url), path])));
  return body.innerHTML;
}
