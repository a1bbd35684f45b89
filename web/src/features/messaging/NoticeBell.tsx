import { BellOutlined } from '@ant-design/icons';
import { Badge, Popover } from 'antd';
import { useRef, useState } from 'react';
import { useNavigate } from 'react-router';
import { IconButton } from '../../ui/IconButton';
import { Loaded } from '../../ui/Loaded';
import { useDevice } from '../../ui/useDevice';
import { INBOX_PATH } from './notices/api';
import { UnreadTabs } from './notices/UnreadTabs';
import { useOpenNotice } from './notices/useOpenNotice';
import { useUnread } from './notices/useUnread';

export function NoticeBell() {
  const unread = useUnread();
  const openNotice = useOpenNotice();
  const navigate = useNavigate();
  const isMobile = useDevice() === 'mobile';
  const [open, setOpen] = useState(false);
  const bell = useRef<HTMLSpanElement>(null);
  const popover = useRef<HTMLDivElement>(null);
  const count = unread.data ? unread.data.anntMsgTotal + unread.data.sysMsgTotal : 0;

  function close() {
    setOpen(false);
    bell.current?.querySelector('button')?.focus();
  }

  const content = (
    <div
      ref={popover}
      role="dialog"
      aria-label="未读消息"
      tabIndex={-1}
      style={{ width: 300, outline: 0 }}
      onKeyDown={({ key }) => key === 'Escape' && close()}
    >
      <Loaded query={unread}>
        {(notices) => (
          <UnreadTabs
            notices={notices}
            onOpen={(notice) => {
              close();
              openNotice(notice);
            }}
            onMore={() => {
              close();
              navigate(INBOX_PATH);
            }}
          />
        )}
      </Loaded>
    </div>
  );

  return (
    <Popover
      trigger="click"
      placement={isMobile ? 'bottom' : 'bottomRight'}
      arrow={false}
      destroyOnHidden
      styles={{ container: { padding: 0 } }}
      content={content}
      open={open}
      onOpenChange={(isOpen) => {
        setOpen(isOpen);
        if (isOpen) void unread.refetch();
      }}
      // It is at the end of the document, far from the bell for somebody using Tab.
      afterOpenChange={(isOpen) => isOpen && popover.current?.focus({ preventScroll: true })}
    >
      <Badge
        ref={bell}
        size="small"
        offset={[-4, 6]}
        count={count}
        styles={{ root: { color: 'inherit' } }}
      >
        <IconButton
          label={count > 0 ? `消息，${count} 条未读` : '消息'}
          aria-haspopup="dialog"
          aria-expanded={open}
          icon={<BellOutlined />}
        />
      </Badge>
    </Popover>
  );
}
