import { useQuery } from '@tanstack/react-query';
import { Tabs } from 'antd';
import { Loaded } from '../../ui/Loaded';
import { Page } from '../../ui/Page';
import { settingsApi } from './api';
import { CalendarEditor } from './CalendarEditor';
import { SettingsForm } from './SettingsForm';

export default function BusinessPage() {
  const settings = useQuery(settingsApi.values);
  const calendar = useQuery(settingsApi.calendar);
  const rules = <Loaded query={settings}>{(stored) => <SettingsForm settings={stored} />}</Loaded>;
  const days = <Loaded query={calendar}>{(stored) => <CalendarEditor stored={stored} />}</Loaded>;
  return (
    <Page title="业务设置">
      <Tabs
        items={[
          { key: 'rules', label: '业务规则', children: rules },
          { key: 'calendar', label: '工作日历', children: days },
        ]}
      />
    </Page>
  );
}
