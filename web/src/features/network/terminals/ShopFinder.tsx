import { SearchOutlined, ShopOutlined } from '@ant-design/icons';
import { Flex, Pagination, Segmented, Tag } from 'antd';
import { Link } from 'react-router';
import type { ResourceDescription } from '../../../api/types';
import { useList } from '../../../resource/list/useList';
import { Loaded } from '../../../ui/Loaded';
import { Page } from '../../../ui/Page';
import { Placeholder } from '../../../ui/Placeholder';
import { SearchInput } from '../../../ui/SearchInput';
import { Cell } from './Cell';
import styles from './Info.module.css';
import { INFO_PATH, TERMINALS } from './useTerminalExtensions';

const VIEWS = [
  { label: '全部', value: '' },
  { label: '证照预警', value: 'expiring,expired' },
];

/** Where 终端信息 starts: finding the shop. */
export function ShopFinder({ resource }: { resource: ResourceDescription }) {
  const list = useList(TERMINALS);
  const hint = `搜索${resource.searchHint}`;
  return (
    <Page title="终端信息">
      <Flex wrap gap={12} className={styles.finder}>
        <SearchInput
          aria-label="搜索终端"
          placeholder={hint}
          prefix={<SearchOutlined aria-hidden />}
          className={styles.search}
          value={list.ownFilter.keyword ?? ''}
          onSearch={(keyword) => list.setFilter({ keyword })}
        />
        <Segmented
          options={VIEWS}
          value={list.ownFilter.licenceValidity ?? ''}
          onChange={(licenceValidity) => list.setFilter({ licenceValidity })}
        />
      </Flex>
      <Loaded query={list.query}>
        {({ records }) =>
          records.length === 0 ? (
            <Placeholder
              icon={<ShopOutlined />}
              title={list.isFiltered ? '没有符合条件的终端' : '还没有终端'}
              hint={!list.isFiltered && '先在「终端管理」中添加或导入。'}
            />
          ) : (
            <ul className={styles.shops}>
              {records.map((shop) => (
                <li key={shop.id}>
                  <Link to={`${INFO_PATH}?id=${shop.id}`}>
                    <Flex justify="space-between" align="start" gap={8}>
                      <strong>{String(shop.name)}</strong>
                      <Cell resource={resource} row={shop} name="status" />
                    </Flex>
                    <span>{`${shop.districtCode_dictText}${shop.address}`}</span>
                    <Flex wrap justify="space-between" gap={8}>
                      <span>{`${shop.dealerId_dictText ?? '总部直供'} · ${shop.machineCount} 台机器`}</span>
                      {shop.licenceValidity === 'expiring' && (
                        <Tag color="orange">证照即将到期</Tag>
                      )}
                      {shop.licenceValidity === 'expired' && <Tag color="red">证照已过期</Tag>}
                    </Flex>
                  </Link>
                </li>
              ))}
            </ul>
          )
        }
      </Loaded>
      <Pagination
        hideOnSinglePage
        align="end"
        showLessItems
        showSizeChanger={false}
        current={list.pageNo}
        pageSize={list.pageSize}
        total={list.total}
        onChange={list.setPage}
      />
    </Page>
  );
}
