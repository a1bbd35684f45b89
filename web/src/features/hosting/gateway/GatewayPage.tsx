import { ApiOutlined, ExperimentOutlined, PlusOutlined } from '@ant-design/icons';
import { useQuery, useQueryClient } from '@tanstack/react-query';
import { Button, Flex, Switch, Table, Tag, Typography } from 'antd';
import { Link } from 'react-router';
import { useCan } from '../../../api/auth';
import { useCommand } from '../../../api/useCommand';
import { ActionButtons } from '../../../resource/ActionButtons';
import { ConfirmDialog } from '../../../ui/ConfirmDialog';
import { Loaded } from '../../../ui/Loaded';
import { useOverlay, useShow } from '../../../ui/overlays';
import { Page } from '../../../ui/Page';
import { Placeholder } from '../../../ui/Placeholder';
import { useDevice } from '../../../ui/useDevice';
import type { GatewayRoute, GatewayTable } from '../types';
import { ROUTES, saveRoutes, tableQuery } from './api';
import { RouteDialog } from './RouteDialog';
import { FILTERS, PREDICATES, type Rule } from './rules';
import { TesterPanel } from './TesterPanel';

export default function GatewayPage() {
  const show = useShow();
  const query = useQuery(tableQuery);
  const [canEdit, canTest] = [useCan(`${ROUTES}:edit`), useCan(`${ROUTES}:test`)];
  return (
    <Page
      title="网关路由"
      actions={
        <>
          {canTest && (
            <Button
              icon={<ExperimentOutlined aria-hidden />}
              disabled={!query.data?.routes.length}
              onClick={() => show(<TesterPanel />)}
            >
              测试
            </Button>
          )}
          {canEdit && (
            <Button
              type="primary"
              icon={<PlusOutlined aria-hidden />}
              disabled={!query.data?.hosts.length}
              onClick={() => show(<RouteDialog />)}
            >
              新增
            </Button>
          )}
        </>
      }
    >
      <Typography.Paragraph type="secondary">
        发往 {location.origin}/gateway/… 的请求，由自上而下第一条满足全部条件的路由转发。
      </Typography.Paragraph>
      <Loaded query={query}>
        {(table) =>
          table.routes.length > 0 ? (
            <Routes table={table} canEdit={canEdit} />
          ) : (
            <None table={table} />
          )
        }
      </Loaded>
    </Page>
  );
}

function None({ table }: { table: GatewayTable }) {
  const allowFirst = (
    <>
      路由只能指向允许的主机。请先在<Link to="/platform/allowed-host">「允许的主机」</Link>
      中添加一台用途为网关的主机。
    </>
  );
  const hint = table.hosts.length > 0 ? '新增一条路由，把请求转发给其他服务。' : allowFirst;
  return <Placeholder icon={<ApiOutlined />} title="还没有路由" hint={hint} />;
}

function Routes({ table, canEdit }: { table: GatewayTable; canEdit: boolean }) {
  const show = useShow();
  const queryClient = useQueryClient();
  const isMobile = useDevice() === 'mobile';
  const { routes } = table;
  const save = useCommand((changed: GatewayRoute[]) => saveRoutes(table, changed), {
    refreshes: [ROUTES],
    success: '已保存，立即生效',
    onSuccess: (saved) => queryClient.setQueryData(tableQuery.queryKey, saved),
  });

  function actionsOf(route: GatewayRoute, place: number) {
    const others = routes.filter((other) => other !== route);
    const moveTo = (title: string, to: number) => {
      const onClick = () => save.mutate([...others.slice(0, to), route, ...others.slice(to)]);
      return to in routes ? [{ title, onClick }] : [];
    };
    return [
      { title: '编辑', onClick: () => show(<RouteDialog route={route} />) },
      ...moveTo('上移', place - 1),
      ...moveTo('下移', place + 1),
      {
        title: '删除',
        danger: true,
        onClick: () => show(<Deletion table={table} route={route} />),
      },
    ];
  }

  return (
    <Table<GatewayRoute>
      size="middle"
      rowKey="id"
      dataSource={routes}
      pagination={false}
      scroll={{ x: 'max-content' }}
      columns={[
        { title: '名称', dataIndex: 'name' },
        { title: '条件', render: (_, route) => <Rules rules={route.predicates} /> },
        { title: '目标地址', dataIndex: 'uri' },
        { title: '过滤器', render: (_, route) => <Rules rules={route.filters} /> },
        {
          title: '访问',
          render: (_, route) => (route.public ? <Tag color="orange">公开</Tag> : '需要登录'),
        },
        {
          title: '启用',
          render: (_, route) => (
            <Switch
              size="small"
              aria-label={`启用${route.name}`}
              checked={route.status === 1}
              disabled={!canEdit || save.isPending}
              onChange={(on) =>
                save.mutate(
                  routes.map((each) => (each === route ? { ...route, status: Number(on) } : each)),
                )
              }
            />
          ),
        },
        {
          title: <span style={{ whiteSpace: 'nowrap' }}>操作</span>,
          hidden: !canEdit,
          fixed: 'end',
          width: 1,
          render: (_, route, place) => (
            <ActionButtons actions={actionsOf(route, place)} room={isMobile ? 1 : 3} />
          ),
        },
      ]}
    />
  );
}

function Rules({ rules }: { rules: unknown[] }) {
  const lines = (rules as Rule[]).map(({ name, args }) => {
    return `${(PREDICATES[name] ?? FILTERS[name])?.title ?? name} ${args.join(', ')}`;
  });
  return (
    <Flex vertical align="start" gap={4}>
      {[...new Set(lines)].map((line) => (
        <Tag key={line} style={{ maxWidth: 320, whiteSpace: 'normal', overflowWrap: 'anywhere' }}>
          {line}
        </Tag>
      ))}
    </Flex>
  );
}

function Deletion({ table, route }: { table: GatewayTable; route: GatewayRoute }) {
  const { close } = useOverlay();
  const others = table.routes.filter(({ id }) => id !== route.id);
  const remove = useCommand(() => saveRoutes(table, others), {
    refreshes: [ROUTES],
    success: '已删除',
    inlineErrors: true,
    onSuccess: close,
  });
  return (
    <ConfirmDialog title="删除确认" okText="删除" danger command={remove}>
      确定删除路由「{route.name}」吗？删除后立即不再转发。
    </ConfirmDialog>
  );
}
