import { SearchOutlined } from '@ant-design/icons';
import { Flex, Modal, Select, Typography } from 'antd';
import { useEffect, useState } from 'react';
import { useNavigate } from 'react-router';
import { useMe } from '../../api/auth';
import { visiblePages } from '../../api/menu';
import { IconButton } from '../../ui/IconButton';
import { useDevice } from '../../ui/useDevice';
import { useLinks } from '../links/useLinks';
import { type SearchOption, useMachineOptions } from './useMachineOptions';

/** Lower is better: the whole title, part of it, then its folder or address. No match is -1. */
function rankOf({ label, note, value }: SearchOption, typed: string): number {
  const wanted = typed.trim().toLowerCase();
  const has = (text?: string) => Boolean(text?.toLowerCase().includes(wanted));
  const tests = [label.toLowerCase() === wanted, has(label), has(note) || has(value.split('?')[0])];
  return tests.indexOf(true);
}

export function MenuSearch({ addressOf }: { addressOf: (path: string) => string }) {
  const { menu } = useMe().permissions;
  const navigate = useNavigate();
  const linkOf = useLinks();
  const isMobile = useDevice() === 'mobile';
  const [searching, setSearching] = useState(false);
  const [typed, setTyped] = useState('');
  const machines = useMachineOptions(typed);
  const stop = () => {
    setSearching(false);
    setTyped('');
  };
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

  const pages = visiblePages(menu)
    .map(
      ({ node, parents }): SearchOption => ({
        value: addressOf(node.path),
        label: node.meta.title,
        note: parents.map((parent) => parent.meta.title).join(' / '),
        outside: linkOf(node)?.href ?? (node.meta.internalOrExternal ? node.path : undefined),
      }),
    )
    .filter((option) => rankOf(option, typed) >= 0)
    .sort((one, other) => rankOf(one, typed) - rankOf(other, typed));

  const select = (
    <Select
      aria-label="搜索菜单"
      placeholder={machines.offered ? '页面名称，或机器编号' : '输入页面名称'}
      prefix={<SearchOutlined aria-hidden />}
      suffix={null}
      autoFocus
      defaultOpen={!isMobile}
      style={{ width: isMobile ? '100%' : 240 }}
      showSearch={{ filterOption: false, onSearch: setTyped }}
      popupMatchSelectWidth={isMobile || 320}
      notFoundContent="没有匹配的页面"
      options={[...pages, ...machines.options]}
      optionRender={({ data }) => (
        <Flex justify="space-between" gap={8}>
          {data.label} <Typography.Text type="secondary">{data.note}</Typography.Text>
        </Flex>
      )}
      onSelect={(address: string, { outside }) => {
        stop();
        if (outside) open(outside, '_blank', 'noreferrer');
        else navigate(address);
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
