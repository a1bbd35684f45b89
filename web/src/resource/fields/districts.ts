import { queryOptions } from '@tanstack/react-query';
import { client } from '../../api/client';
import type { components } from '../../api/schema';

type District = components['schemas']['District'];

export interface DistrictOption {
  value: string;
  label: string;
  children?: DistrictOption[];
}

/** A code with those above it, the province first. */
export function pathOf(code: string): string[] {
  return [...new Set([2, 4, 6].map((digits) => code.slice(0, digits).padEnd(6, '0')))];
}

/** The server lists districts in the order of their codes, so each comes after its parent. */
export function toTree(districts: District[]): DistrictOption[] {
  const roots: DistrictOption[] = [];
  const options = new Map<string, DistrictOption>();
  for (const { code, name } of districts) {
    const option = { value: code, label: name };
    options.set(code, option);
    const parent = options.get(pathOf(code).at(-2) ?? '');
    if (parent) parent.children = [...(parent.children ?? []), option];
    else roots.push(option);
  }
  return roots;
}

export const districtTree = queryOptions({
  queryKey: ['sys/districts'],
  queryFn: async () => toTree(await client.get<District[]>('sys/districts')),
  staleTime: Number.POSITIVE_INFINITY,
});
