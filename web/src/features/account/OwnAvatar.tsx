import { Avatar } from 'antd';
import { imageUrl } from '../../api/http';
import type { AccountOverview } from '../../api/types';
import styles from './account.module.css';

export function OwnAvatar({
  account: { avatarUrl, nickname, realname },
}: {
  account: AccountOverview;
}) {
  return (
    <Avatar
      className={styles.avatar}
      style={{ fontSize: 32 }}
      size={80}
      src={imageUrl(avatarUrl)}
      alt="头像"
    >
      {[...(nickname ?? realname)][0]}
    </Avatar>
  );
}
