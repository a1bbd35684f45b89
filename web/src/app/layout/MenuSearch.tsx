import { SearchOutlined } from '@ant-design/icons';
import { Flex, Modal, Select, Typography } from 'antd';
import { useState } from 'react';
import { useNavigate } from 'react-router';
import { useMe } from '../../api/auth';
import { visiblePages } from '../../api/menu';
import { IconButton } from '../../ui/IconButton';
import { useDevice } from '../../ui/useDevice';

export function MenuSearch({ addressOf }: { addressOf: (path: string) => string }) {
  const { menu } = useMe().permissions;
  const navigate = useNavigate();
  const isMobile = useDevice() === 'mobile';
  const [searching, setSearching] = useState(false);
  const stop = () => setSearching(false);

  const select = (
    <Select
      aria-label="搜索菜单"
      placeholder="输入页面名称"
      prefix={<SearchOutlined aria-hidden />}
      suffix={null}
      autoFocus
      defaultOpen={!isMobile}
      style={{ width: isMobile ? '100%' : 240 }}
      showSearch={{ optionFilterProp: ['label', 'folder', 'value'] }}
      notFoundContent="没有匹配的页面"
      options={visiblePages(menu).map(({ node: { path, meta }, parents }) => ({
        value: path,
        label: meta.title,
        folder: parents.map((parent) => parent.meta.title).join(' / '),
        external: meta.internalOrExternal,
      }))}
      optionRender={({ data }) => (
        <Flex justify="space-between" gap={8}>
          {data.label} <Typography.Text type="secondary">{data.folder}</Typography.Text>
        </Flex>
      )}
      onSelect={(path: string, { external }) => {
        stop();
        if (external) open(path, '_blank', 'noopener');
        else navigate(addressOf(path));
      }}
      onBlur={isMobile ? undefined : stop}
    />
  );

  if (searching && !isMobile) return select;
  return (
    <>
      <IconButton label="搜索菜单" icon={<SearchOutlined />} onClick={() => setSearching(true)} />
      <Modal title="搜索菜单" footer={null} destroyOnHidden open={searching} onCancel={stop}>
        {select}
      </Modal>
    </>
  );
}
