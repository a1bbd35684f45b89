import { client } from '../../api/client';
import { ApiError, messageOf } from '../../api/errors';
import { beginVisit, type Demand, demandOf, takeVisit, visitorOf } from '../../api/signIn';
import type { Departure, LoginOut } from '../../api/types';
import { enter } from './SignIn';

/** Where a trip to an identity provider stands. */
export type Stage = { redirect: string | null } & (
  | { kind: 'leaving' | 'done' }
  | { kind: 'secondStep'; demand: Demand }
  | { kind: 'unlinked'; message: string; visitToken: string }
  | { kind: 'failed'; message: string; linking: boolean }
);

const ANSWERS = ['state', 'code', 'ticket', 'error'];

/** Sets out for the provider or, if the query holds its answer, hands that to the server. */
export async function advance(
  tenantId: number,
  provider: string,
  query: URLSearchParams,
): Promise<Stage> {
  const isBack = ANSWERS.some((name) => query.has(name));
  const visit = takeVisit();
  const linking = isBack && visit?.linking === true;
  const redirect = isBack ? (visit?.redirect ?? null) : query.get('redirect');
  const answer = Object.fromEntries(query);
  try {
    if (!isBack) {
      const departure = await visitorOf(tenantId).post<Departure>('thirdLogin/start', { provider });
      location.replace(beginVisit(departure, { linking, redirect }));
      return { kind: 'leaving', redirect };
    }
    if (!visit) throw new ApiError('本次登录不是在这个窗口发起的，或已经失效，请重新登录', 200);
    if (linking) await client.post('account/link', { ...answer, visitToken: visit.token });
    else
      enter(
        await visitorOf(tenantId).get<LoginOut>(`thirdLogin/getLoginUser/${visit.token}`, answer),
      );
    return { kind: 'done', redirect };
  } catch (error) {
    const demand = demandOf(error);
    if (demand) return { kind: 'secondStep', demand, redirect };
    return visit && error instanceof ApiError && error.field === 'link'
      ? { kind: 'unlinked', message: error.message, visitToken: visit.token, redirect }
      : { kind: 'failed', message: messageOf(error), linking, redirect };
  }
}

/** Links the account that the provider vouched for to the user who has just signed in. */
export function linkHeld(visitToken: string, redirect: string | null): Promise<Stage> {
  return client.post('account/link', { visitToken }).then(
    (): Stage => ({ kind: 'done', redirect }),
    (error): Stage => ({ kind: 'failed', message: messageOf(error), linking: true, redirect }),
  );
}
