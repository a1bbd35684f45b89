import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Select } from 'antd';
import { useState } from 'react';
import { dictionarySearchQuery } from '../../api/dictionaries';
import { useDebounced } from '../../ui/useDebounced';
import { DictText } from './DictText';
import { type DictionaryProps, valuesOf } from './useDictionary';

/** Searches on the server, for a dictionary or a table that is too long to load. */
export function DictSearchSelect({ code, value, onChange, ...rest }: DictionaryProps) {
  const [open, setOpen] = useState(false);
  const [search, setSearch] = useState('');
  const found = useQuery({
    ...dictionarySearchQuery(code, useDebounced(search.trim(), 250)),
    enabled: open,
    placeholderData: keepPreviousData,
  });
  return (
    <Select<string>
      {...rest}
      allowClear
      style={{ width: '100%' }}
      placeholder="输入关键词搜索"
      showSearch={{ filterOption: false, onSearch: setSearch }}
      onOpenChange={(isOpen) => {
        setOpen(isOpen);
        setSearch('');
      }}
      loading={found.isFetching}
      options={found.data?.map((item) => ({ value: item.value, label: item.text }))}
      notFoundContent={found.isFetching ? '加载中…' : (found.error?.message ?? '没有匹配的结果')}
      labelRender={(chosen) => <DictText code={code} value={chosen.value} />}
      value={valuesOf(value)[0]}
      onChange={(chosen) => onChange?.(chosen)}
    />
  );
}
