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
      确定删除{what}吗？删除后无法恢复。
    </ConfirmDialog>
  );
}
