import { atom, useSetAtom } from 'jotai';
import { useEffect } from 'react';
import { useLocation } from 'react-router';

/** Titles by full path, query included. They override the menu's. */
export const tabTitlesAtom = atom<Record<string, string>>({});

/** Names the page's tab after what it shows, such as a document's number. */
export function useTabTitle(title: string | undefined): void {
  const { pathname, search } = useLocation();
  const save = useSetAtom(tabTitlesAtom);
  useEffect(() => {
    if (title) save((titles) => ({ ...titles, [pathname + search]: title }));
  }, [pathname, search, title, save]);
}
