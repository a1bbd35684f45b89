import { API_BASE, STATIC_BASE } from './config';
import { type Envelope, failure, tokenRejection } from './errors';
import { closeTenant, currentSession, rejectSession } from './session';

export type Query = Record<string, string | number | boolean | null | undefined>;
export type HeaderMap = Record<string, string>;

/** The address of a call, or of a signed `…Url` that the server gave. */
export function apiUrl(path: string, query: Query = {}): string {
  const search = new URLSearchParams();
  for (const [name, value] of Object.entries(query)) {
    if (value != null && value !== '') search.set(name, String(value));
  }
  const address = `${API_BASE}/${path.replace(/^\//, '')}`;
  return search.size > 0 ? `${address}?${search}` : address;
}

export function imageUrl(path: unknown): string | undefined {
  if (typeof path !== 'string' || !path) return undefined;
  return /^https?:/.test(path) ? path : `${STATIC_BASE}/${path.replace(/^\//, '')}`;
}

export function sessionHeaders(): HeaderMap {
  const session = currentSession();
  if (!session) return { 'X-Tenant-Id': '0' };
  return { 'X-Access-Token': session.token, 'X-Tenant-Id': String(session.tenantId) };
}

function parseEnvelope(body: string): Envelope | undefined {
  try {
    const parsed: Partial<Envelope> | null = JSON.parse(body);
    return typeof parsed?.message === 'string' ? (parsed as Envelope) : undefined;
  } catch {
    return undefined;
  }
}

/** Gives the `result` of an answer to a request that carried `sent`, or throws an `ApiError`. */
export function unwrap<T>(status: number, body: string, sent: HeaderMap): T {
  const envelope = parseEnvelope(body);
  if (status === 200 && envelope?.success) return envelope.result as T;

  // A late answer to an earlier session's request must not end the present one.
  const token = sent['X-Access-Token'];
  const rejection = tokenRejection(status, envelope);
  const error = failure(status, envelope);
  if (token && token === currentSession()?.token) {
    if (rejection) rejectSession(rejection);
    if (error.isTenantClosed) closeTenant();
  }
  throw error;
}
