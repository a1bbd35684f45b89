import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Select, type SelectProps, Typography } from 'antd';
import { useState } from 'react';
import { client } from '../../api/client';
import type { Paged } from '../../api/rows';
import type { components } from '../../api/schema';
import { useDebounced } from '../../ui/useDebounced';

export type Person = components['schemas']['Person'];

interface Props<Value> extends SelectProps<Value> {
  /** A paged call that takes `keyword`, for a page whose users may not open the list of users. */
  source?: string;
  /** Those already chosen, so that their names show before any search finds them. */
  known?: Person[];
  isTaken?: (person: Person & Record<string, unknown>) => boolean;
}

const nameOf = ({ realname, username }: Person) => `${realname}（${username}）`;

/** Picks users by id, searching on the server by account, name, phone or work number. */
export function UserPicker<Value extends string | string[]>({
  source = 'sys/user/list',
  known = [],
  isTaken,
  ...props
}: Props<Value>) {
  const [search, setSearch] = useState('');
  const keyword = useDebounced(search.trim(), 250);
  const found = useQuery({
    queryKey: ['sys/user', source, keyword],
    queryFn: ({ signal }) => client.get<Paged<Person>>(source, { keyword, pageSize: 50 }, signal),
    placeholderData: keepPreviousData,
  });

  return (
    <Select<Value>
      placeholder="搜索账号或姓名"
      showSearch={{ filterOption: false, onSearch: setSearch }}
      onSelect={() => setSearch('')}
      onOpenChange={(isOpen) => isOpen || setSearch('')}
      loading={found.isFetching}
      notFoundContent={found.error?.message ?? '没有匹配的用户'}
      options={found.data?.records.map((person) => ({
        value: person.id,
        label: nameOf(person),
        departments: person.orgCodeTxt,
        disabled: isTaken?.(person),
      }))}
      optionRender={({ label, data }) => (
        <>
          {label} <Typography.Text type="secondary">{data.departments}</Typography.Text>
        </>
      )}
      labelRender={({ value, label }) => {
        const person = known.find(({ id }) => id === value);
        return person ? nameOf(person) : label;
      }}
      {...props}
    />
  );
}
