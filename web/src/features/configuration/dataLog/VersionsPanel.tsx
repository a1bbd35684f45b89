import { useQuery } from '@tanstack/react-query';
import { Checkbox, Flex, Select, Table, Typography } from 'antd';
import { useState } from 'react';
import { client } from '../../../api/client';
import type { DataChange, DataVersion, FieldChange } from '../../../api/types';
import { Loaded } from '../../../ui/Loaded';
import { Panel } from '../../../ui/Panel';

export const DATA_LOG = 'sys/dataLog';

/** Stands for the row as it was before its oldest listed change. */
const BEGINNING = 'beginning';

/** Any two versions of a row side by side. It opens on `change` and the version before it. */
export function VersionsPanel({ change }: { change: DataChange }) {
  const row = { dataTable: change.resource, dataId: change.dataId };
  const versions = useQuery({
    queryKey: [DATA_LOG, 'queryDataVerList', row],
    queryFn: () => client.get<DataVersion[]>(`${DATA_LOG}/queryDataVerList`, row),
    gcTime: 0,
  });
  return (
    <Panel title={`${change.subject}的版本`} size={760}>
      <Loaded query={versions}>{(all) => <Comparison versions={all} start={change.id} />}</Loaded>
    </Panel>
  );
}

function Comparison({ versions, start }: { versions: DataVersion[]; start: string }) {
  const place = Math.max(
    versions.findIndex(({ id }) => id === start),
    0,
  );
  const [left, setLeft] = useState(versions[place + 1]?.id ?? BEGINNING);
  const [right, setRight] = useState(versions[place]?.id ?? BEGINNING);
  const [onlyChanged, setOnlyChanged] = useState(false);

  const oldest = versions.at(-1)?.fields ?? [];
  const valueIn = (version: string, index: number) =>
    (version === BEGINNING
      ? oldest[index]?.from
      : versions.find(({ id }) => id === version)?.fields[index]?.to) ?? null;
  const fields = oldest.map((field, index) => ({
    ...field,
    from: valueIn(left, index),
    to: valueIn(right, index),
  }));
  const changed = fields.filter(({ from, to }) => from !== to);

  const options = [
    ...versions.map(({ id, dataVersion, action, createBy, createTime }) => ({
      value: id,
      label: `第 ${dataVersion} 版 ${action} · ${createBy} · ${createTime}`,
    })),
    { value: BEGINNING, label: '最早的记录之前' },
  ];
  const side = { options, style: { flex: '1 1 300px', minWidth: 0 } };
  const cell = (text: string | null, field: FieldChange) => (
    <Typography.Text mark={changed.includes(field)} style={{ whiteSpace: 'pre-wrap' }}>
      {text ?? '—'}
    </Typography.Text>
  );

  return (
    <Flex vertical gap={12}>
      <Flex wrap gap={8}>
        <Select aria-label="版本 A" prefix="A" {...side} value={left} onChange={setLeft} />
        <Select aria-label="版本 B" prefix="B" {...side} value={right} onChange={setRight} />
      </Flex>
      <Checkbox checked={onlyChanged} onChange={(event) => setOnlyChanged(event.target.checked)}>
        只看不同的 {changed.length} 项
      </Checkbox>
      <Table<FieldChange>
        size="small"
        rowKey="field"
        tableLayout="fixed"
        pagination={false}
        dataSource={onlyChanged ? changed : fields}
        locale={{ emptyText: '两个版本相同' }}
        columns={[
          { title: '字段', dataIndex: 'label', width: '26%' },
          { title: '版本 A', dataIndex: 'from', render: cell },
          { title: '版本 B', dataIndex: 'to', render: cell },
        ]}
      />
    </Flex>
  );
}
