import { Input, Tabs } from 'antd';
import type { ReactNode } from 'react';
import styles from './PageHeader.module.css';

interface Props {
  title: string;
  description?: ReactNode;
  search?: { label: string; onSearch: (text: string) => void };
  tabs?: {
    items: { key: string; label: string }[];
    activeKey: string;
    onChange: (key: string) => void;
  };
}

/** Heads a page that is made of several cards. A page that is one card uses `Page`. */
export function PageHeader({ title, description, search, tabs }: Props) {
  return (
    <div className={styles.header}>
      <div className={styles.top}>
        <div>
          <h1>{title}</h1>
          {description && <p>{description}</p>}
        </div>
        {search && (
          <Input.Search
            allowClear
            className={styles.search}
            aria-label={search.label}
            placeholder={search.label}
            onSearch={(text) => search.onSearch(text.trim())}
          />
        )}
      </div>
      {tabs && <Tabs tabBarStyle={{ margin: 0 }} {...tabs} />}
    </div>
  );
}
