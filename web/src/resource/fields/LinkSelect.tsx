import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Select, type SelectProps } from 'antd';
import { useState } from 'react';
import { resourceApi } from '../../api/resource';
import type { FieldDescription } from '../../api/types';
import { useDebounced } from '../../ui/useDebounced';
import { asStrings } from './values';

interface Props extends SelectProps<string | string[]> {
  base: string;
  field: FieldDescription;
  /** A filter may name a disabled target, which a form may not. */
  includeDisabled?: boolean;
}

/** Picks rows of another resource, searching on the server. */
export function LinkSelect({ base, field, includeDisabled, ...props }: Props) {
  const api = resourceApi(base);
  const [open, setOpen] = useState(false);
  const [search, setSearch] = useState('');
  const keyword = useDebounced(search.trim(), 250);
  const found = useQuery({
    ...api.options(field.name, { keyword }),
    enabled: open,
    placeholderData: keepPreviousData,
  });

  const chosen = asStrings(props.value);
  const unlisted = chosen.filter((value) => !found.data?.some((option) => option.value === value));
  const labels = useQuery({
    ...api.options(field.name, { values: unlisted.join(',') }),
    enabled: unlisted.length > 0,
    placeholderData: keepPreviousData,
  });
  const labelOf = (value: unknown) =>
    [...(found.data ?? []), ...(labels.data ?? [])].find((option) => option.value === value)?.text;

  const nothingFound = keyword ? '没有匹配的结果' : `还没有可选的${field.label}`;
  return (
    <Select
      allowClear
      showSearch={{ filterOption: false, onSearch: setSearch }}
      onOpenChange={(isOpen) => {
        setOpen(isOpen);
        setSearch('');
      }}
      loading={found.isFetching}
      options={found.data?.map(({ value, text, disabled }) => ({
        value,
        label: text,
        disabled: disabled && !includeDisabled && !chosen.includes(value),
      }))}
      popupMatchSelectWidth={false}
      labelRender={({ value, label }) =>
        labelOf(value) ?? (labels.isFetching ? '…' : (label ?? value))
      }
      notFoundContent={found.isFetching ? '加载中…' : (found.error?.message ?? nothingFound)}
      {...props}
    />
  );
}
