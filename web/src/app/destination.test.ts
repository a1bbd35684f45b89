import { expect, test } from 'vitest';
import { flatten, routable, visibleMenu, visiblePages } from '../api/menu';
import type { MenuNode } from '../api/types';
import { destinationOf } from './destination';

function item(path: string, rest: Partial<MenuNode> = {}): MenuNode {
  const component = rest.children ? 'layouts/RouteView' : 'resource/ResourcePage';
  const meta = {
    title: path,
    icon: null,
    resource: null,
    keepAlive: true,
    internalOrExternal: false,
  };
  return { id: path, path, name: path, component, route: '1', meta, ...rest };
}

const menu = [
  item('/a', {
    children: [item('/a/hidden', { hidden: true }), item('/a/b', { children: [item('/a/b/c')] })],
  }),
  item('/quiet', { children: [item('/quiet/detail', { hidden: true })] }),
  item('/report/:code', { hidden: true }),
  item('/always', {
    alwaysShow: true,
    redirect: '/a',
    children: [item('/always/x', { hidden: true }), item('/always/y')],
  }),
  item('/unrouted', { route: '0', hidden: true }),
];
const auth = ['machine:view', 'sys/user:view'].map((action) => ({
  action,
  type: '1',
  status: '1',
  describe: '',
}));
const withheldPaths = ['/machine/list', '/order/:id'];
const go = (path: string) => destinationOf(path, { menu, withheldPaths });

test('a page at any depth knows the folders above it', () => {
  expect(go('/a/b/c')).toMatchObject({ entry: { parents: [{ path: '/a' }, { path: '/a/b' }] } });
});

test('a hidden page can be opened, but is not listed', () => {
  expect(go('/quiet/detail').kind).toBe('page');
  expect(visiblePages(menu).map(({ node }) => node.path)).toEqual(['/a/b/c', '/always/y']);
});

test('a parameter in a path takes any one segment', () => {
  expect(go('/report/sales')).toMatchObject({ kind: 'page', path: '/report/sales' });
  expect(go('/report/sales/more')).toEqual({ kind: 'redirect', to: '/404' });
});

test('an item that lists permissions needs one of them, and an emptied folder is hidden', () => {
  const needing = (path: string, permissionList: string[]) =>
    item(path, { meta: { ...item(path).meta, permissionList } });
  const guarded = [
    item('/some', { children: [needing('/some/a', ['x', 'machine:view']), item('/some/b')] }),
    item('/none', { children: [needing('/none/a', ['x'])] }),
  ];
  const shown = visibleMenu(routable(guarded, { auth }));
  expect(flatten(shown).map(({ node }) => node.path)).toEqual(['/some', '/some/a', '/some/b']);
});

test.each([
  ['/', '/dashboard/analysis'],
  ['/a', '/a/b/c'],
  ['/always', '/always/y'],
  ['/a/b/c/', '/a/b/c'],
  ['/unrouted', '/404'],
  ['/nowhere', '/404'],
])('%s redirects to %s', (path, to) => {
  expect(go(path)).toEqual({ kind: 'redirect', to });
});

test.each(['/machine/list', '/order/7'])('%s exists, but not for this user', (path) => {
  expect(go(path).kind).toBe('forbidden');
});
