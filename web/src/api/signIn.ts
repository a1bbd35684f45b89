import { queryOptions } from '@tanstack/react-query';
import { request } from './client';
import { ApiError } from './errors';
import type { Query } from './http';
import type { Departure, Enrolment, SignInOptions } from './types';

/** Calls for somebody who has named a tenant, and has no token. */
export function visitorOf(tenantId: number) {
  const headers = { 'X-Tenant-Id': String(tenantId) };
  return {
    get: <T>(path: string, query?: Query) => request<T>('GET', path, { query, headers }),
    post: <T>(path: string, body: unknown) => request<T>('POST', path, { body, headers }),
  };
}

export const signInOptions = (tenantId: number) =>
  queryOptions({
    queryKey: ['public/signInOptions', tenantId],
    queryFn: () => visitorOf(tenantId).get<SignInOptions>('public/signInOptions'),
  });

/** What a first step is answered with when it is not enough. */
export interface Demand {
  pendingToken: string;
  /** For a user who must set up an authenticator first. */
  enrolment: Enrolment | null;
}

export function demandOf(error: unknown): Demand | undefined {
  const result = error instanceof ApiError ? error.result : undefined;
  return result && typeof result === 'object' && 'pendingToken' in result
    ? (result as Demand)
    : undefined;
}

/** A trip to an identity provider. Only the tab that set out knows of it. */
interface Visit {
  token: string;
  /** To link the account to the signed-in user, not to sign in. */
  linking: boolean;
  /** Where to go in the end. */
  redirect: string | null;
}

const VISIT_KEY = 'doulian:provider-visit';

/** Keeps the visit, and gives the address to send the browser to. */
export function beginVisit({ url, visitToken }: Departure, visit: Omit<Visit, 'token'>): string {
  sessionStorage.setItem(VISIT_KEY, JSON.stringify({ ...visit, token: visitToken }));
  return url;
}

export function takeVisit(): Visit | null {
  const stored = sessionStorage.getItem(VISIT_KEY);
  sessionStorage.removeItem(VISIT_KEY);
  return stored ? JSON.parse(stored) : null;
}
