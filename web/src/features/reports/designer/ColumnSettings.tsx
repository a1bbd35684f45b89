import { useQuery } from '@tanstack/react-query';
import { Checkbox, Input, Select, Table, type TableColumnType } from 'antd';
import { client } from '../../../api/client';
import { DICT_ITEMS } from '../../../api/dictionaries';
import type { Dictionaries } from '../../../api/dictionaryCache';
import type { ParsedColumn, ReportColumn } from '../api';

interface Props {
  parsed: ParsedColumn[];
  columns: ReportColumn[];
  onChange: (name: string, change: Partial<ReportColumn>) => void;
}

const KINDS: Record<ReportColumn['kind'], string> = {
  text: '文本',
  id: '编号',
  number: '数字',
  money: '金额（以分存储）',
  date: '日期',
  time: '时间',
  boolean: '是否',
};

const style = { width: '100%' };

export function ColumnSettings({ parsed, columns, onChange }: Props) {
  const { data: dictionaries = {} } = useQuery({
    queryKey: [DICT_ITEMS, 'queryAllDictItems'],
    queryFn: () => client.get<Dictionaries>('sys/dict/queryAllDictItems'),
  });
  const dictionaryOptions = Object.entries(dictionaries).map(([code, items]) => ({
    value: code,
    label: `${code}（${items
      .map(({ text }) => text)
      .slice(0, 3)
      .join('、')}）`,
  }));

  const settings: TableColumnType<ReportColumn>[] = [
    { title: '字段', dataIndex: 'name', ellipsis: true },
    {
      title: '标题',
      render: (_, { name, title }) => (
        <Input
          aria-label={`${name} 的标题`}
          status={title.trim() ? undefined : 'error'}
          value={title}
          onChange={(event) => onChange(name, { title: event.target.value })}
        />
      ),
    },
    {
      title: '类型',
      width: 176,
      render: (_, { name, kind }, place) => (
        <Select
          aria-label={`${name} 的类型`}
          style={style}
          options={parsed[place]?.kinds.map((value) => ({ value, label: KINDS[value] }))}
          value={kind}
          onChange={(next) => onChange(name, { kind: next })}
        />
      ),
    },
    {
      title: '字典',
      width: 280,
      render: (_, { name, dictionary }) => (
        <Select
          allowClear
          aria-label={`${name} 的字典`}
          style={style}
          placeholder="不翻译"
          showSearch={{ optionFilterProp: 'label' }}
          popupMatchSelectWidth={false}
          options={dictionaryOptions}
          value={dictionary}
          onChange={(next) => onChange(name, { dictionary: next ?? null })}
        />
      ),
    },
    {
      title: '查询条件',
      width: 130,
      render: (_, { name, kind, dictionary, query }) => (
        <Select
          allowClear
          aria-label={`${name} 的查询条件`}
          style={style}
          placeholder="不查询"
          options={[
            { value: 'single', label: '单值' },
            { value: 'group', label: '范围', disabled: Boolean(dictionary) || kind === 'boolean' },
          ]}
          value={query}
          onChange={(next) => onChange(name, { query: next ?? null })}
        />
      ),
    },
    {
      title: '显示',
      width: 56,
      align: 'center',
      render: (_, { name, hidden }) => (
        <Checkbox
          aria-label={`显示 ${name}`}
          checked={!hidden}
          onChange={(event) => onChange(name, { hidden: !event.target.checked })}
        />
      ),
    },
  ];

  return (
    <Table<ReportColumn>
      size="small"
      rowKey="name"
      columns={settings}
      dataSource={columns}
      pagination={false}
      scroll={{ x: 960 }}
      locale={{ emptyText: '写好 SQL 后，这里会列出它的字段。' }}
    />
  );
}
