import { BellOutlined, CheckOutlined, SearchOutlined } from '@ant-design/icons';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Button, Flex, Pagination, Segmented, Select } from 'antd';
import { useSearchParams } from 'react-router';
import { useCommand } from '../../../api/useCommand';
import { formatListState, parseListState, withoutBlanks } from '../../../resource/list/listState';
import { Loaded } from '../../../ui/Loaded';
import { Page } from '../../../ui/Page';
import { Placeholder } from '../../../ui/Placeholder';
import { SearchInput } from '../../../ui/SearchInput';
import { INBOX, inboxQuery, markAllRead, type Notice } from './api';
import styles from './Notices.module.css';
import { PriorityTag } from './PriorityTag';
import { useOpenNotice } from './useOpenNotice';

const CATEGORIES = [
  { value: '1', label: '通知公告' },
  { value: '2', label: '系统消息' },
];

export default function InboxPage() {
  const [search, setSearch] = useSearchParams();
  const state = parseListState(search);
  const { filter, pageNo, pageSize } = state;
  const go = (toPage: number, change: Record<string, string | undefined> = {}) =>
    setSearch(
      formatListState({
        pageSize,
        pageNo: toPage,
        filter: withoutBlanks({ ...filter, ...change }),
      }),
      { replace: true },
    );

  const inbox = useQuery({
    ...inboxQuery({ ...filter, pageNo, pageSize }),
    placeholderData: keepPreviousData,
  });
  const unread = useQuery(inboxQuery({ readFlag: '0', pageSize: 1 })).data?.total ?? 0;
  const readAll = useCommand(markAllRead, { refreshes: [INBOX], success: '已全部标为已读' });
  const openNotice = useOpenNotice();
  // Reading the last unread notice of a later page leaves that page empty.
  const isNarrowed = Object.keys(filter).length > 0 || pageNo > 1;

  return (
    <Page
      title="我的消息"
      actions={
        <Button
          icon={<CheckOutlined aria-hidden />}
          disabled={unread === 0}
          loading={readAll.isPending}
          onClick={() => readAll.mutate()}
        >
          全部标为已读
        </Button>
      }
    >
      <Flex wrap gap={8}>
        <Segmented
          aria-label="阅读状态"
          options={[
            { value: '', label: '全部' },
            { value: '0', label: unread > 0 ? `未读 ${unread}` : '未读' },
            { value: '1', label: '已读' },
          ]}
          value={filter.readFlag ?? ''}
          onChange={(readFlag) => go(1, { readFlag })}
        />
        <Select
          aria-label="类型"
          placeholder="类型"
          allowClear
          style={{ width: 120 }}
          options={CATEGORIES}
          value={filter.msgCategory}
          onChange={(msgCategory) => go(1, { msgCategory })}
        />
        <SearchInput
          type="search"
          aria-label="搜索标题"
          placeholder="搜索标题"
          prefix={<SearchOutlined aria-hidden />}
          style={{ flex: '1 1 200px', maxWidth: 360 }}
          value={filter.titile ?? ''}
          onSearch={(titile) => go(1, { titile })}
        />
      </Flex>
      <Loaded query={inbox}>
        {({ records, total }) =>
          records.length === 0 ? (
            <Placeholder
              icon={<BellOutlined />}
              title={isNarrowed ? '这里没有消息' : '还没有消息'}
              hint={!isNarrowed && '发给您的公告和系统提醒都会出现在这里。'}
            >
              {isNarrowed && <Button onClick={() => setSearch({})}>查看全部消息</Button>}
            </Placeholder>
          ) : (
            <>
              <ul className={styles.inbox} aria-label="消息">
                {records.map((notice) => (
                  <Line key={notice.id} notice={notice} onOpen={() => openNotice(notice)} />
                ))}
              </ul>
              <Pagination
                align="end"
                responsive
                showSizeChanger={false}
                showTotal={() => `共 ${total} 条`}
                total={total}
                current={pageNo}
                pageSize={pageSize}
                onChange={(toPage) => go(toPage)}
              />
            </>
          )
        }
      </Loaded>
    </Page>
  );
}

function Line({ notice, onOpen }: { notice: Notice; onOpen: () => void }) {
  return (
    <li>
      <button type="button" className={styles.notice} onClick={onOpen}>
        {notice.readFlag === '0' && <span className={styles.dot} role="img" aria-label="未读" />}
        <span className={styles.title}>{notice.titile}</span>
        {notice.msgAbstract && <span className={styles.abstract}>{notice.msgAbstract}</span>}
        <span className={styles.facts}>
          <PriorityTag priority={notice.priority} />
          <span>{CATEGORIES.find(({ value }) => value === notice.msgCategory)?.label}</span>
          <span>{notice.senderName}</span>
          <span>{notice.sendTime}</span>
        </span>
      </button>
    </li>
  );
}
