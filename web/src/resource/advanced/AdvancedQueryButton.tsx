import { Button } from 'antd';
import type { FieldDescription } from '../../api/types';
import { useShow } from '../../ui/overlays';
import type { List } from '../list/useList';
import { AdvancedQueryDialog } from './AdvancedQueryDialog';
import { fromFilter, toFilter } from './rules';

interface Props {
  base: string;
  fields: FieldDescription[];
  list: List;
}

/** Opens the list's advanced query, and shows how many of its rules are in force. */
export function AdvancedQueryButton({ base, fields, list }: Props) {
  const show = useShow();
  const current = fromFilter(list.ownFilter);
  const count = current.rules.length;
  return (
    <Button
      color={count > 0 ? 'primary' : 'default'}
      variant={count > 0 ? 'filled' : 'text'}
      onClick={() =>
        show(
          <AdvancedQueryDialog
            base={base}
            fields={fields}
            initial={current}
            onApply={(query) => list.setFilter(toFilter(query))}
          />,
        )
      }
    >
      {count > 0 ? `高级查询（${count}）` : '高级查询'}
    </Button>
  );
}
