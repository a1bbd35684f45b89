import { BellOutlined } from '@ant-design/icons';
import { Button, Tabs } from 'antd';
import { Placeholder } from '../../../ui/Placeholder';
import type { Notice, UnreadNotices } from './api';
import styles from './Notices.module.css';
import { PriorityTag } from './PriorityTag';

interface Props {
  notices: UnreadNotices;
  onOpen: (notice: Notice) => void;
  onMore: () => void;
}

/** What the bell opens. */
export function UnreadTabs({ notices, onOpen, onMore }: Props) {
  const { anntMsgList, anntMsgTotal, sysMsgList, sysMsgTotal } = notices;

  const tab = (title: string, newest: Notice[], total: number) => ({
    key: title,
    label: `${title}(${total})`,
    children:
      total === 0 ? (
        <Placeholder icon={<BellOutlined />} title={`没有未读的${title}`} />
      ) : (
        <ul className={styles.unread}>
          {newest.map((notice) => (
            <li key={notice.id}>
              <button type="button" className={styles.notice} onClick={() => onOpen(notice)}>
                <span className={styles.title}>{notice.titile}</span>
                <span className={styles.facts}>
                  {notice.sendTime} 发布
                  <PriorityTag priority={notice.priority} />
                </span>
              </button>
            </li>
          ))}
        </ul>
      ),
  });

  return (
    <>
      <Tabs
        centered
        tabBarStyle={{ margin: 0 }}
        defaultActiveKey={anntMsgTotal === 0 && sysMsgTotal > 0 ? '系统消息' : '通知'}
        items={[tab('通知', anntMsgList, anntMsgTotal), tab('系统消息', sysMsgList, sysMsgTotal)]}
      />
      <div className={styles.more}>
        <Button type="link" block onClick={onMore}>
          查看更多
        </Button>
      </div>
    </>
  );
}
