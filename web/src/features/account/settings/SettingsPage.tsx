import { useQuery } from '@tanstack/react-query';
import { Tabs } from 'antd';
import { useSearchParams } from 'react-router';
import { Loaded } from '../../../ui/Loaded';
import { Page } from '../../../ui/Page';
import styles from '../account.module.css';
import { overviewQuery } from '../api';
import { Devices } from './Devices';
import { Profile } from './Profile';
import { Security } from './Security';

export default function SettingsPage() {
  const overview = useQuery(overviewQuery);
  const [search, setSearch] = useSearchParams();
  return (
    <Page title="账户设置">
      <Loaded query={overview}>
        {(account) => {
          const items = [
            { key: 'profile', label: '基本资料', children: <Profile account={account} /> },
            { key: 'security', label: '安全设置', children: <Security account={account} /> },
            { key: 'devices', label: '登录设备', children: <Devices /> },
          ];
          return (
            <Tabs
              className={styles.narrow}
              items={items}
              activeKey={items.find(({ key }) => key === search.get('tab'))?.key ?? 'profile'}
              onChange={(tab) => setSearch({ tab }, { replace: true })}
            />
          );
        }}
      </Loaded>
    </Page>
  );
}
