import { Button, Pagination } from 'antd';
import type { ResourceDescription } from '../../api/types';
import { formatCount } from '../../ui/format';
import { useShow } from '../../ui/overlays';
import { useDevice } from '../../ui/useDevice';
import { BulkDialog } from '../form/BulkDialog';
import { DeleteDialog } from '../form/DeleteDialog';
import styles from './ListFooter.module.css';
import { PAGE_SIZES } from './listState';
import type { List } from './useList';
import type { Selection } from './useSelection';

interface Props {
  resource: ResourceDescription;
  list: List;
  selection: Selection;
}

/** Paging, and what can be done to the selection. Below the table, so a tick moves no row. */
export function ListFooter({ resource, list, selection }: Props) {
  const isMobile = useDevice() === 'mobile';
  if (list.total === 0 || list.query.isError) return null;
  return (
    <div className={styles.footer}>
      {selection.count > 0 ? (
        <SelectionBar resource={resource} list={list} selection={selection} />
      ) : (
        <span className={styles.total}>共 {formatCount(list.total)} 条</span>
      )}
      <Pagination
        current={list.pageNo}
        pageSize={list.pageSize}
        total={list.total}
        simple={isMobile}
        showLessItems
        showSizeChanger={!isMobile}
        showQuickJumper={!isMobile && list.total > 5 * list.pageSize}
        pageSizeOptions={PAGE_SIZES}
        onChange={list.setPage}
      />
    </div>
  );
}

function SelectionBar({ resource: { base, commands, verbs }, list, selection }: Props) {
  const show = useShow();
  const { target, count, clear } = selection;
  return (
    <section className={styles.selection} aria-label="所选记录">
      <span>
        {selection.isAll ? '已选全部' : '已选'} <strong>{formatCount(count)}</strong> 条
      </span>
      {count < list.total && (
        <Button type="link" size="small" onClick={selection.selectAll}>
          选择全部 {formatCount(list.total)} 条
        </Button>
      )}
      {commands
        .filter((command) => command.bulk)
        .map((command) => (
          <Button
            key={command.name}
            size="small"
            danger={command.danger}
            onClick={() =>
              show(
                <BulkDialog
                  base={base}
                  command={command}
                  target={target}
                  count={count}
                  onStarted={clear}
                />,
              )
            }
          >
            批量{command.title}
          </Button>
        ))}
      {verbs.includes('delete') && 'ids' in target && (
        <Button
          size="small"
          danger
          onClick={() =>
            show(
              <DeleteDialog
                base={base}
                ids={target.ids}
                what={`所选的 ${count} 条记录`}
                onDeleted={clear}
              />,
            )
          }
        >
          批量删除
        </Button>
      )}
      <Button type="text" size="small" onClick={clear}>
        取消选择
      </Button>
    </section>
  );
}
