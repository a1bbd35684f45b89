import { expect, test } from 'vitest';
import type { PermissionNode } from '../../../api/types';
import { coverage, setAction, setBranch, setPage } from './grants';

function node(
  key: string,
  kind: PermissionNode['kind'],
  children: PermissionNode[] = [],
): PermissionNode {
  const names = { key, value: key, title: key, slotTitle: key, scopedSlots: null, ruleFlag: 0 };
  return { ...names, kind, children, grantable: true, isLeaf: children.length === 0 };
}

const edit = node('part:edit', 'action');
const cost = { ...node('part:cost', 'field'), grantable: false };
const page = node('part:view', 'page', [edit, cost]);
const folder = node('catalog', 'folder', [page]);
const none = new Set<string>();

test('an action brings its page, but a page comes alone', () => {
  expect([...setAction(none, page, edit, true)]).toEqual(['part:view', 'part:edit']);
  expect([...setPage(none, page, true)]).toEqual(['part:view']);
});

test('revoking a page revokes its actions, but not the reverse', () => {
  const both = new Set(['part:view', 'part:edit']);
  expect([...setPage(both, page, false)]).toEqual([]);
  expect([...setAction(both, page, edit, false)]).toEqual(['part:view']);
});

test('what the user does not hold is neither granted nor revoked', () => {
  expect([...setBranch(none, folder, true)]).toEqual(['part:view', 'part:edit']);
  expect([...setBranch(new Set(['part:edit', 'part:cost']), folder, false)]).toEqual(['part:cost']);
});

test('a folder is full once it has all that the user can grant', () => {
  expect(coverage(none, folder)).toBe('none');
  expect(coverage(setPage(none, page, true), folder)).toBe('some');
  expect(coverage(setBranch(none, folder, true), folder)).toBe('all');
});
