import { ScanOutlined, SearchOutlined } from '@ant-design/icons';
import { useQuery } from '@tanstack/react-query';
import { Input } from 'antd';
import { useState } from 'react';
import { useSearchParams } from 'react-router';
import { machineSearch } from '../../api/machineSearch';
import { Loaded } from '../../ui/Loaded';
import { Page } from '../../ui/Page';
import { Placeholder } from '../../ui/Placeholder';
import { Life } from './Life';
import { Matches } from './Matches';
import styles from './Search.module.css';

export default function InfoSearchPage() {
  const [search, setSearch] = useSearchParams();
  const q = search.get('q')?.trim() ?? '';
  // What is typed holds until the address changes, by a search or by a link from elsewhere.
  const [draft, setDraft] = useState({ q, text: q });
  if (draft.q !== q) setDraft({ q, text: q });
  const found = useQuery({ ...machineSearch.find(q), enabled: q !== '' });

  return (
    <Page title="信息查询">
      <search className={styles.box}>
        <Input.Search
          size="large"
          autoFocus={q === ''}
          allowClear
          enterButton="查询"
          aria-label="机器编号、IMEI、ICCID 或终端电话"
          placeholder="机器编号、IMEI、ICCID 或终端电话，可只输一部分"
          prefix={<ScanOutlined aria-hidden />}
          value={draft.text}
          onChange={(event) => setDraft({ q, text: event.target.value })}
          onSearch={(text) => setSearch(text.trim() ? { q: text.trim() } : {})}
          // So that the next scan replaces this one.
          onPressEnter={(event) => event.currentTarget.select()}
        />
      </search>
      {q === '' ? (
        <Placeholder
          icon={<SearchOutlined />}
          title="一个号码，查到一台机器的全部经历"
          hint="扫描机身条码，或输入客户报来的任何一个号码的几位。"
        />
      ) : (
        <Loaded query={found}>
          {({ matches: [only, ...others], ...rest }) =>
            only && others.length === 0 ? (
              <Life key={only.sn} sn={only.sn} />
            ) : (
              <Matches q={q} matches={only ? [only, ...others] : []} {...rest} />
            )
          }
        </Loaded>
      )}
    </Page>
  );
}
