import { QueryClientProvider } from '@tanstack/react-query';
import { useAtomValue } from 'jotai';
import { type ReactNode, Suspense, useState } from 'react';
import { Navigate, Route, Routes, useLocation } from 'react-router';
import { createQueryClient } from '../api/queryClient';
import { sessionAtom } from '../api/session';
import { LOGIN_PATH } from '../features/auth/safeRedirect';
import { Theme } from '../ui/Theme';
import { CrashBoundary } from './CrashBoundary';
import { lazyChunk } from '../ui/lazyChunk';

const LoginPage = lazyChunk(() => import('../features/auth/LoginPage'));
const Shell = lazyChunk(() => import('./Shell'));

export function App() {
  return (
    <CrashBoundary frame={Theme}>
      <Suspense>
        <Routes>
          <Route path="/user" element={<Navigate to={LOGIN_PATH} replace />} />
          <Route
            path={LOGIN_PATH}
            element={
              <ServerData key="visitor">
                <LoginPage />
              </ServerData>
            }
          />
          <Route path="*" element={<SignedIn />} />
        </Routes>
      </Suspense>
    </CrashBoundary>
  );
}

function SignedIn() {
  const session = useAtomValue(sessionAtom);
  const { pathname, search, hash } = useLocation();
  if (!session) {
    const query = new URLSearchParams({ redirect: pathname + search + hash });
    return <Navigate to={`${LOGIN_PATH}?${query}`} replace />;
  }
  return (
    <ServerData key={session.token}>
      <Shell />
    </ServerData>
  );
}

/** A cache of its own for each key, so that one user's data is never shown to the next. */
function ServerData({ children }: { children: ReactNode }) {
  const [queryClient] = useState(createQueryClient);
  return <QueryClientProvider client={queryClient}>{children}</QueryClientProvider>;
}
