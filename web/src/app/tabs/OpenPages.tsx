import { Skeleton } from 'antd';
import { Activity, memo, Suspense, useLayoutEffect, useRef } from 'react';
import { Route, Routes } from 'react-router';
import type { MenuNode } from '../../api/types';
import { OverlayHost } from '../../ui/overlays';
import { CrashBoundary } from '../CrashBoundary';
import { pageOf } from '../pages';
import type { Tabs } from './useTabs';

/**
 * Shows the active page and keeps the others alive. They are siblings here whatever their
 * depth in the menu. A hidden page keeps its state, and fetches again when it returns.
 */
export function OpenPages({ tabs: { tabs, activePath } }: { tabs: Tabs }) {
  return tabs
    .filter(({ path, node }) => path === activePath || node.meta.keepAlive)
    .map(({ path, search, generation, node }) => (
      <Activity key={`${path}#${generation}`} mode={path === activePath ? 'visible' : 'hidden'}>
        <OpenPage node={node} path={path} search={search} />
      </Activity>
    ));
}

interface OpenPageProps {
  node: MenuNode;
  path: string;
  search: string;
}

const OpenPage = memo(function OpenPage({ node, path, search }: OpenPageProps) {
  useOwnScrollPosition();
  const Page = pageOf(node);
  const page = (
    <OverlayHost>
      <Page node={node} />
    </OverlayHost>
  );
  return (
    <CrashBoundary>
      <Suspense fallback={<Skeleton active style={{ padding: 16 }} />}>
        {/* Each page sees its own address, not that of the page now showing. */}
        <Routes location={{ pathname: path, search }}>
          <Route path={node.path} element={page} />
        </Routes>
      </Suspense>
    </CrashBoundary>
  );
});

function useOwnScrollPosition() {
  const top = useRef(0);
  useLayoutEffect(() => {
    scrollTo(0, top.current);
    const remember = () => {
      top.current = scrollY;
    };
    addEventListener('scroll', remember, { passive: true });
    return () => removeEventListener('scroll', remember);
  }, []);
}
