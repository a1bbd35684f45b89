import { HistoryOutlined } from '@ant-design/icons';
import { useQuery } from '@tanstack/react-query';
import { Button, Table, Tag } from 'antd';
import { resourceApi } from '../../api/resource';
import type { ImportBatch } from '../../api/types';
import { useCommand } from '../../api/useCommand';
import { ConfirmDialog } from '../../ui/ConfirmDialog';
import { formatCount } from '../../ui/format';
import { Loaded } from '../../ui/Loaded';
import { useOverlay, useShow } from '../../ui/overlays';
import { Placeholder } from '../../ui/Placeholder';

const count = { align: 'right', render: formatCount } as const;

interface Props {
  base: string;
  /** What undoing does, where that is more than deleting and restoring rows. */
  undoing?: string;
}

export function Batches({ base, undoing }: Props) {
  const show = useShow();
  const batches = useQuery(resourceApi(base).importBatches());

  function undoButton(batch: ImportBatch) {
    if (batch.undoneAt) return <Tag title={batch.undoneAt}>已撤销</Tag>;
    if (batch.createCount + batch.updateCount === 0) return null;
    return (
      <Button
        type="link"
        size="small"
        danger
        onClick={() => show(<UndoDialog base={base} undoing={undoing} batch={batch} />)}
      >
        撤销
      </Button>
    );
  }

  return (
    <Loaded query={batches}>
      {(all) => (
        <Table<ImportBatch>
          size="small"
          rowKey="id"
          dataSource={all}
          scroll={{ x: 'max-content' }}
          pagination={{ pageSize: 10, hideOnSinglePage: true }}
          locale={{
            emptyText: (
              <Placeholder
                icon={<HistoryOutlined />}
                title="还没有导入过"
                hint="每次导入都会记在这里，数据未被使用前可以整批撤销。"
              />
            ),
          }}
          columns={[
            { title: '文件', dataIndex: 'fileName' },
            { title: '导入人', dataIndex: 'createBy' },
            { title: '时间', dataIndex: 'createTime' },
            { title: '新增', dataIndex: 'createCount', ...count },
            { title: '更新', dataIndex: 'updateCount', ...count },
            { title: '失败', dataIndex: 'errorCount', ...count },
            { title: '操作', align: 'center', width: 96, render: (_, batch) => undoButton(batch) },
          ]}
        />
      )}
    </Loaded>
  );
}

function UndoDialog({ base, undoing, batch }: Props & { batch: ImportBatch }) {
  const { close } = useOverlay();
  const undo = useCommand(() => resourceApi(base).importUndo(batch.id), {
    refreshes: [base, 'importPreview'],
    success: '已撤销导入',
    onSuccess: close,
    inlineErrors: true,
  });
  const effects = [
    batch.createCount > 0 && `删除它新增的 ${formatCount(batch.createCount)} 条记录`,
    batch.updateCount > 0 && `还原它更新的 ${formatCount(batch.updateCount)} 条记录`,
  ];
  return (
    <ConfirmDialog title="撤销导入" okText="撤销" danger command={undo}>
      撤销「{batch.fileName}」将{undoing ?? effects.filter(Boolean).join('，并')}。
    </ConfirmDialog>
  );
}
