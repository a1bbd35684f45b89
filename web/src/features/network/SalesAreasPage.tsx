import { useQuery } from '@tanstack/react-query';
import { Button, Flex, Table, Tag, Typography } from 'antd';
import { useState } from 'react';
import { resourceApi } from '../../api/resource';
import type { Row } from '../../api/rows';
import type { ResourceDescription } from '../../api/types';
import { ActionButtons } from '../../resource/ActionButtons';
import { DetailPanel } from '../../resource/detail/DetailPanel';
import { isBlank } from '../../resource/fields/values';
import { AddDialog } from '../../resource/form/AddDialog';
import { ResourceList } from '../../resource/ResourceList';
import { useRowActions } from '../../resource/useRowActions';
import { Loaded } from '../../ui/Loaded';
import { useShow } from '../../ui/overlays';
import { useDevice } from '../../ui/useDevice';

const BASE = 'dealer/sales-area';
const MOST_IN_A_TREE = 1000;

/** An area whose parent is beyond the user's scope is a root to them. */
function nest(areas: Row[]): Row[] {
  const ids = new Set(areas.map(({ id }) => id));
  const withChildren = (area: Row): Row => {
    const children = areas.filter(({ parentId }) => parentId === area.id);
    return children.length > 0 ? { ...area, children: children.map(withChildren) } : area;
  };
  return areas.filter(({ parentId }) => !ids.has(String(parentId))).map(withChildren);
}

function Districts({ area }: { area: Row }) {
  if (isBlank(area.districtCodes)) {
    const note = area.children ? '各下级区域之和' : '尚未划分';
    return <Typography.Text type="secondary">{note}</Typography.Text>;
  }
  const names = String(area.districtCodes_dictText).split(',');
  return (
    <Flex wrap gap={4}>
      {names.map((name) => (
        <Tag key={name}>{name}</Tag>
      ))}
    </Flex>
  );
}

function AreaTree({ resource }: { resource: ResourceDescription }) {
  const show = useShow();
  const isMobile = useDevice() === 'mobile';
  const [collapsed, setCollapsed] = useState<Row['id'][]>([]);
  const areas = useQuery(
    resourceApi(BASE).list({ column: 'id', order: 'asc', pageSize: MOST_IN_A_TREE }),
  );
  const addUnder = ({ id }: Row) => ({
    title: '添加下级',
    onClick: () => show(<AddDialog resource={resource} preset={{ parentId: id }} />),
  });
  const extensions = {
    rowActions: (area: Row) =>
      resource.verbs.includes('add') && isBlank(area.districtCodes) ? [addUnder(area)] : [],
  };
  const actionsOf = useRowActions(resource, extensions);
  const open = (area: Row) =>
    show(<DetailPanel resource={resource} row={area} extensions={extensions} />);

  return (
    <Loaded query={areas}>
      {({ records }) => (
        <Table<Row>
          size="middle"
          rowKey="id"
          dataSource={nest(records)}
          pagination={false}
          expandable={{
            expandedRowKeys: records.map(({ id }) => id).filter((id) => !collapsed.includes(id)),
            onExpand: (isOpen, { id }) =>
              setCollapsed(isOpen ? collapsed.filter((it) => it !== id) : [...collapsed, id]),
          }}
          columns={[
            {
              title: '区域名称',
              onCell: () => ({ style: { whiteSpace: 'nowrap', paddingRight: 32 } }),
              render: (_, area) => (
                <Button type="link" size="small" onClick={() => open(area)}>
                  {String(area.name)}
                </Button>
              ),
            },
            { title: '所辖地区', render: (_, area) => <Districts area={area} /> },
            {
              title: '负责人',
              hidden: isMobile,
              width: 140,
              render: (_, area) => String(area.managerId_dictText ?? '—'),
            },
            {
              title: '经销商数',
              hidden: isMobile,
              width: 100,
              align: 'right',
              dataIndex: 'dealerCount',
            },
            {
              title: '操作',
              hidden: isMobile,
              width: 200,
              render: (_, area) => <ActionButtons actions={actionsOf(area)} room={3} />,
            },
          ]}
        />
      )}
    </Loaded>
  );
}

export default function SalesAreasPage() {
  return (
    <ResourceList
      base={BASE}
      // What a search finds may be at any depth, so it is listed flat.
      view={(resource, { isFiltered, total }) =>
        isFiltered || total === 0 || total > MOST_IN_A_TREE ? undefined : (
          <AreaTree resource={resource} />
        )
      }
    />
  );
}
