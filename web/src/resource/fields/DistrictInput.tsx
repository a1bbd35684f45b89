import { useQuery } from '@tanstack/react-query';
import { Cascader } from 'antd';
import type { CSSProperties, ReactNode } from 'react';
import { type DistrictOption, districtTree, pathOf } from './districts';

interface Props {
  /** Several, each of which may be a whole province or city. Otherwise one county. */
  multiple?: boolean;
  value: string[];
  onChange: (codes: string[]) => void;
  id?: string;
  prefix?: ReactNode;
  className?: string;
  style?: CSSProperties;
  placeholder?: string;
}

/** Finds 浙江省 / 杭州市 / 西湖区 by 西湖, by 杭州 西湖, and by its code. */
function matches(typed: string, path: DistrictOption[]): boolean {
  const text = path.map(({ label }) => label).join('') + path.at(-1)?.value;
  return typed.split(/[\s/]+/).every((word) => text.includes(word));
}

export function DistrictInput({ multiple, value, onChange, ...rest }: Props) {
  const tree = useQuery(districtTree);
  const common = {
    placeholder: '请选择，或输入名称搜索',
    ...rest,
    options: tree.data,
    loading: tree.isPending,
    showSearch: { filter: matches, matchInputWidth: false },
  };
  const paths = tree.data ? value.map(pathOf) : [];
  if (multiple) {
    return (
      <Cascader<DistrictOption, 'value'>
        {...common}
        multiple
        value={paths}
        onChange={(chosen: string[][]) => onChange(chosen.flatMap((path) => path.slice(-1)))}
      />
    );
  }
  return (
    <Cascader<DistrictOption, 'value'>
      {...common}
      value={paths[0]}
      onChange={(path: string[] | undefined) => onChange(path?.slice(-1) ?? [])}
    />
  );
}
