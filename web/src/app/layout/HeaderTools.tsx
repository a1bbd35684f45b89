import {
  IdcardOutlined,
  KeyOutlined,
  LogoutOutlined,
  SettingOutlined,
  UserOutlined,
} from '@ant-design/icons';
import { App, Avatar, Button } from 'antd';
import { useNavigate } from 'react-router';
import { signOut, useMe } from '../../api/auth';
import { messageOf } from '../../api/errors';
import { imageUrl } from '../../api/http';
import { PasswordDialog } from '../../features/account/PasswordDialog';
import { LOGIN_PATH } from '../../features/auth/safeRedirect';
import { useClearCacheItem } from '../../features/configuration/useClearCacheItem';
import { NoticeBell } from '../../features/messaging/NoticeBell';
import { DepartmentSwitch } from '../../features/organization/DepartmentSwitch';
import { IconButton } from '../../ui/IconButton';
import { useShow } from '../../ui/overlays';
import { PopupMenu } from '../../ui/PopupMenu';
import { useDevice } from '../../ui/useDevice';
import { SettingsPanel } from '../settings/SettingsPanel';
import styles from './HeaderTools.module.css';
import { JobCentre } from './JobCentre';
import { MenuSearch } from './MenuSearch';

export function HeaderTools({ addressOf }: { addressOf: (path: string) => string }) {
  const { user } = useMe();
  const { modal } = App.useApp();
  const navigate = useNavigate();
  const show = useShow();
  const clearCache = useClearCacheItem();
  const isMobile = useDevice() === 'mobile';
  const greeting = `欢迎您，${user.nickname}`;

  const confirmSignOut = () =>
    modal.confirm({
      title: '提示',
      content: '真的要注销登录吗 ?',
      onOk: async () => {
        const problem = await signOut().then(() => null, messageOf);
        // With no `redirect`: the next user may have no business on this page.
        navigate(LOGIN_PATH, { replace: true, state: problem });
      },
    });

  return (
    <div className={styles.tools}>
      <MenuSearch addressOf={addressOf} />
      <DepartmentSwitch />
      <JobCentre />
      <NoticeBell />
      <PopupMenu
        placement="bottomRight"
        items={[
          {
            key: 'settings',
            label: '系统设置',
            icon: <SettingOutlined aria-hidden />,
            onClick: () => show(<SettingsPanel />),
          },
          {
            key: 'center',
            label: '个人中心',
            icon: <UserOutlined aria-hidden />,
            onClick: () => navigate('/account/center'),
          },
          {
            key: 'account',
            label: '账户设置',
            icon: <IdcardOutlined aria-hidden />,
            onClick: () => navigate('/account/settings'),
          },
          {
            key: 'password',
            label: '修改密码',
            icon: <KeyOutlined aria-hidden />,
            onClick: () => show(<PasswordDialog />),
          },
          clearCache,
          { type: 'divider' },
          {
            key: 'logout',
            label: '退出登录',
            icon: <LogoutOutlined aria-hidden />,
            onClick: confirmSignOut,
          },
        ]}
      >
        <Button type="text" className={styles.user} aria-label={greeting}>
          <Avatar
            className={styles.avatar}
            size="small"
            src={imageUrl(user.avatar && `sys/common/static/${user.avatar}`)}
          >
            {[...user.nickname][0]}
          </Avatar>
          <span className={styles.greeting}>{greeting}</span>
        </Button>
      </PopupMenu>
      {!isMobile && (
        <IconButton label="退出登录" icon={<LogoutOutlined />} onClick={confirmSignOut} />
      )}
    </div>
  );
}
