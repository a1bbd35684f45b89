import { useQuery } from '@tanstack/react-query';
import { Button, DatePicker, Flex, Select, Table, type TableColumnType, Typography } from 'antd';
import dayjs from 'dayjs';
import { client } from '../../../api/client';
import type { DataChange, DataSubject } from '../../../api/types';
import { ChangeList } from '../../../resource/fields/ChangeList';
import { PAGE_SIZES } from '../../../resource/list/listState';
import { useList } from '../../../resource/list/useList';
import { DATE_FORMAT, formatCount } from '../../../ui/format';
import { LoadFailed } from '../../../ui/LoadFailed';
import { useShow } from '../../../ui/overlays';
import { Page } from '../../../ui/Page';
import { SearchInput } from '../../../ui/SearchInput';
import { useDevice } from '../../../ui/useDevice';
import { DATA_LOG, VersionsPanel } from './VersionsPanel';

const MOST_CHANGES_SHOWN = 3;

const COLUMNS: TableColumnType<DataChange>[] = [
  { title: '数据', dataIndex: 'subject', width: 200 },
  { title: '操作', dataIndex: 'action', width: 110 },
  { title: '变更内容', render: (_, change) => <Summary change={change} /> },
  { title: '操作人', dataIndex: 'createBy', width: 110 },
  { title: '时间', dataIndex: 'createTime', width: 172 },
];

const PHONE_COLUMNS: TableColumnType<DataChange>[] = [
  {
    title: '变更',
    render: (_, change) => (
      <Flex vertical>
        <strong>
          {change.action}
          {change.subject}
        </strong>
        <Typography.Text type="secondary">
          {change.createBy} · {change.createTime}
        </Typography.Text>
        <Summary change={change} />
      </Flex>
    ),
  },
];

const day = (text?: string) => (text && dayjs(text).isValid() ? dayjs(text) : null);

export default function DataLogPage() {
  const show = useShow();
  const isMobile = useDevice() === 'mobile';
  const list = useList(DATA_LOG);
  const { dataTable, createBy = '', createTime_begin, createTime_end } = list.ownFilter;
  const subjects = useQuery({
    queryKey: [DATA_LOG, 'subjects'],
    queryFn: () => client.get<DataSubject[]>(`${DATA_LOG}/subjects`),
  });
  const changes = list.query.isError ? [] : (list.rows as unknown as DataChange[]);

  return (
    <Page title="数据日志">
      <Flex component="search" wrap gap={8} style={{ marginBottom: 16 }}>
        <Select
          aria-label="数据类型"
          placeholder="全部数据"
          style={{ width: 180 }}
          allowClear
          showSearch={{ optionFilterProp: 'label' }}
          options={subjects.data?.map(({ base, noun }) => ({ value: base, label: noun }))}
          value={dataTable}
          onChange={(base) => list.setFilter({ dataTable: base })}
        />
        <SearchInput
          aria-label="操作人账号"
          placeholder="操作人账号"
          style={{ width: 140 }}
          value={createBy}
          onSearch={(text) => list.setFilter({ createBy: text })}
        />
        <DatePicker.RangePicker
          aria-label="时间"
          allowEmpty={[true, true]}
          value={[day(createTime_begin), day(createTime_end)]}
          onChange={(days) =>
            list.setFilter({
              createTime_begin: days?.[0]?.format(DATE_FORMAT),
              createTime_end: days?.[1]?.format(DATE_FORMAT),
            })
          }
        />
        {list.isFiltered && (
          <Button type="link" onClick={list.clearFilter}>
            重置
          </Button>
        )}
      </Flex>
      <Table<DataChange>
        size="middle"
        rowKey="id"
        dataSource={changes}
        loading={{ spinning: list.isLoading, delay: 150 }}
        scroll={isMobile ? undefined : { x: 860 }}
        locale={{
          emptyText: list.query.isError ? <LoadFailed query={list.query} /> : '没有符合条件的变更',
        }}
        pagination={{
          current: list.pageNo,
          pageSize: list.pageSize,
          total: list.total,
          simple: isMobile,
          showSizeChanger: !isMobile,
          pageSizeOptions: PAGE_SIZES,
          showTotal: (total) => `共 ${formatCount(total)} 条`,
          onChange: list.setPage,
        }}
        columns={[
          ...(isMobile ? PHONE_COLUMNS : COLUMNS),
          {
            title: '版本',
            fixed: 'end',
            width: 72,
            render: (_, change) => (
              <Button
                type="link"
                size="small"
                onClick={() => show(<VersionsPanel change={change} />)}
              >
                比较
              </Button>
            ),
          },
        ]}
      />
    </Page>
  );
}

function Summary({ change: { changes } }: { change: DataChange }) {
  return (
    <>
      <ChangeList changes={changes.slice(0, MOST_CHANGES_SHOWN)} />
      {changes.length > MOST_CHANGES_SHOWN && (
        <Typography.Text type="secondary">等 {changes.length} 项</Typography.Text>
      )}
    </>
  );
}
