import { SearchOutlined } from '@ant-design/icons';
import { Flex, Modal, Select, Typography } from 'antd';
import { useEffect, useState } from 'react';
import { useNavigate } from 'react-router';
import { useMe } from '../../api/auth';
import { visiblePages } from '../../api/menu';
import { IconButton } from '../../ui/IconButton';
import { useDevice } from '../../ui/useDevice';
import { useLinks } from '../links/useLinks';

export function MenuSearch({ addressOf }: { addressOf: (path: string) => string }) {
  const { menu } = useMe().permissions;
  const navigate = useNavigate();
  const linkOf = useLinks();
  const isMobile = useDevice() === 'mobile';
  const [searching, setSearching] = useState(false);
  const stop = () => setSearching(false);
  // The box takes the button's place, so a keyboard would otherwise be left at the top of the page.
  const [takesFocus, setTakesFocus] = useState(false);
  const leave = () => {
    setTakesFocus(true);
    stop();
  };

  useEffect(() => {
    const onKeyDown = (event: KeyboardEvent) => {
      if (event.key !== 'k' || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      setSearching(true);
    };
    addEventListener('keydown', onKeyDown);
    return () => removeEventListener('keydown', onKeyDown);
  }, []);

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
      options={visiblePages(menu).map(({ node, parents }) => ({
        value: node.path,
        label: node.meta.title,
        folder: parents.map((parent) => parent.meta.title).join(' / '),
        outside: linkOf(node)?.href ?? (node.meta.internalOrExternal ? node.path : undefined),
      }))}
      optionRender={({ data }) => (
        <Flex justify="space-between" gap={8}>
          {data.label} <Typography.Text type="secondary">{data.folder}</Typography.Text>
        </Flex>
      )}
      onSelect={(path: string, { outside }) => {
        stop();
        if (outside) open(outside, '_blank', 'noreferrer');
        else navigate(addressOf(path));
      }}
      onKeyDown={({ key }) => key === 'Escape' && leave()}
      onBlur={isMobile ? undefined : stop}
    />
  );

  if (searching && !isMobile) return select;
  return (
    <>
      <IconButton
        label="搜索菜单"
        icon={<SearchOutlined />}
        autoFocus={takesFocus}
        onBlur={() => setTakesFocus(false)}
        onClick={() => setSearching(true)}
      />
      <Modal title="搜索菜单" footer={null} destroyOnHidden open={searching} onCancel={stop}>
        {select}
      </Modal>
    </>
  );
}
