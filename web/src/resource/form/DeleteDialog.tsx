import { useQuery } from '@tanstack/react-query';
import { resourceApi } from '../../api/resource';
import { useCommand } from '../../api/useCommand';
import { ConfirmDialog } from '../../ui/ConfirmDialog';
import { useOverlay } from '../../ui/overlays';

interface Props {
  base: string;
  ids: string[];
  /** Completes the sentence 确定删除…吗？ */
  what: string;
  onDeleted?: () => void;
}

export function DeleteDialog({ base, ids, what, onDeleted }: Props) {
  const { close } = useOverlay();
  const recycles = useQuery(resourceApi(base).describe()).data?.recycles;
  const remove = useCommand(() => resourceApi(base).delete(ids), {
    refreshes: [base],
    success: '已删除',
    inlineErrors: true,
    onSuccess: () => {
      close();
      onDeleted?.();
    },
  });
  return (
    <ConfirmDialog title="删除确认" okText="删除" danger command={remove}>
      确定删除{what}吗？{recycles ? '删除后可从回收站还原。' : '删除后无法恢复。'}
    </ConfirmDialog>
  );
}
