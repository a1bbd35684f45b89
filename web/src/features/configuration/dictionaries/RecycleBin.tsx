import { useQuery } from '@tanstack/react-query';
import { Table } from 'antd';
import { useCan } from '../../../api/auth';
import { client } from '../../../api/client';
import { DICT_ITEMS } from '../../../api/dictionaries';
import { resourceApi } from '../../../api/resource';
import type { Row } from '../../../api/rows';
import type { DeletedDictionary } from '../../../api/types';
import { useCommand } from '../../../api/useCommand';
import { ActionButtons } from '../../../resource/ActionButtons';
import { ConfirmDialog } from '../../../ui/ConfirmDialog';
import { Loaded } from '../../../ui/Loaded';
import { useOverlay, useShow } from '../../../ui/overlays';
import { Panel } from '../../../ui/Panel';

export const DICTIONARIES = 'sys/dict';
const refreshes = [DICTIONARIES, DICT_ITEMS];

export function RecycleBin() {
  const show = useShow();
  const canDelete = useCan(`${DICTIONARIES}:delete`);
  const deleted = useQuery({
    queryKey: [DICTIONARIES, 'deleteList'],
    queryFn: () => client.get<DeletedDictionary[]>(`${DICTIONARIES}/deleteList`),
  });
  const putBack = useCommand((id: string) => client.put(`${DICTIONARIES}/back/${id}`, {}), {
    refreshes,
    success: '已取回',
  });
  const actionsOf = (row: DeletedDictionary) => [
    { title: '取回', onClick: () => putBack.mutate(row.id) },
    { title: '彻底删除', danger: true, onClick: () => show(<PurgeDialog dictionary={row} />) },
  ];

  return (
    <Panel title="字典回收站" size={720}>
      <Loaded query={deleted}>
        {(rows) => (
          <Table<DeletedDictionary>
            size="middle"
            rowKey="id"
            dataSource={rows}
            scroll={{ x: 'max-content' }}
            pagination={{ hideOnSinglePage: true }}
            locale={{ emptyText: '回收站是空的' }}
            columns={[
              { title: '字典名称', dataIndex: 'dictName' },
              { title: '编码', dataIndex: 'dictCode' },
              { title: '字典项', dataIndex: 'itemCount' },
              { title: '删除时间', dataIndex: 'deletedAt' },
              {
                title: '操作',
                fixed: 'end',
                hidden: !canDelete,
                render: (_, row) => <ActionButtons actions={actionsOf(row)} room={2} />,
              },
            ]}
          />
        )}
      </Loaded>
    </Panel>
  );
}

export function BinDialog({ dictionary }: { dictionary: Row }) {
  const { close } = useOverlay();
  const remove = useCommand(() => resourceApi(DICTIONARIES).delete([String(dictionary.id)]), {
    refreshes,
    success: '已放入回收站',
    inlineErrors: true,
    onSuccess: close,
  });
  return (
    <ConfirmDialog title="删除字典" okText="删除" danger command={remove}>
      「{String(dictionary.dictName)}」和它的字典项将放入回收站，之后可以取回。
    </ConfirmDialog>
  );
}

function PurgeDialog({ dictionary }: { dictionary: DeletedDictionary }) {
  const { close } = useOverlay();
  const purge = useCommand(
    () => client.delete(`${DICTIONARIES}/deletePhysic/${dictionary.id}`, {}),
    { refreshes, success: '已彻底删除', inlineErrors: true, onSuccess: close },
  );
  return (
    <ConfirmDialog title="彻底删除" okText="彻底删除" danger command={purge}>
      确定彻底删除「{dictionary.dictName}」和它的 {dictionary.itemCount}{' '}
      个字典项吗？删除后无法恢复。
    </ConfirmDialog>
  );
}
