import { failure, noAnswer } from './errors';
import { apiUrl, type HeaderMap, type Query, sessionHeaders, unwrap } from './http';
import { once } from './idempotency';

interface Call {
  query?: Query;
  body?: unknown;
  /** In place of the session's headers. */
  headers?: HeaderMap;
  signal?: AbortSignal;
}

type Method = 'GET' | 'POST' | 'PUT' | 'DELETE';

const TIMEOUT_MS = 9_000_000;

export async function request<T>(method: Method, path: string, call: Call = {}): Promise<T> {
  const { query, body, headers = sessionHeaders() } = call;
  const timeout = AbortSignal.timeout(TIMEOUT_MS);
  const signal = call.signal ? AbortSignal.any([call.signal, timeout]) : timeout;
  // `_t` gets past proxies that cache whatever they are told.
  const stamped = method === 'GET' && !path.includes('sys/dict/getDictItems');
  const url = apiUrl(path, stamped ? { ...query, _t: Date.now() } : query);
  const init: RequestInit =
    body === undefined
      ? { method, signal, headers }
      : {
          method,
          signal,
          headers: { ...headers, 'Content-Type': 'application/json' },
          body: JSON.stringify(body),
        };
  const answer = await fetch(url, init)
    .then(async (response) => ({ status: response.status, body: await response.text() }))
    .catch((error: unknown) => {
      if (timeout.aborted) throw failure(504, undefined);
      throw signal.aborted ? error : noAnswer();
    });
  return unwrap<T>(answer.status, answer.body, headers);
}

function write<T>(method: Method, path: string, call: Call): Promise<T> {
  const headers = sessionHeaders();
  return once(JSON.stringify([method, path, call, headers]), (key) =>
    request<T>(method, path, { ...call, headers: { ...headers, 'Idempotency-Key': key } }),
  );
}

export const client = {
  get: <T>(path: string, query?: Query, signal?: AbortSignal) =>
    request<T>('GET', path, { query, signal }),
  post: <T>(path: string, body: unknown = {}) => write<T>('POST', path, { body }),
  put: <T>(path: string, body: unknown) => write<T>('PUT', path, { body }),
  delete: <T>(path: string, query: Query) => write<T>('DELETE', path, { query }),
};
