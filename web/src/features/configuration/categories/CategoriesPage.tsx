import { useState } from 'react';
import { CATEGORIES } from '../../../api/dictionaries';
import type { Row } from '../../../api/rows';
import { CategorySelect } from '../../../resource/dictionary/CategorySelect';
import type { ControlProps } from '../../../resource/extensions';
import { ResourceList } from '../../../resource/ResourceList';
import { CategoryTree } from './CategoryTree';

const ROOT = '0';

function ParentSelect({ value, onChange, ...rest }: ControlProps) {
  const parent = typeof value === 'string' && value !== ROOT ? value : undefined;
  return <CategorySelect {...rest} value={parent} onChange={(id) => onChange?.(id ?? ROOT)} />;
}

const form = { controls: { pid: ParentSelect } };

export default function CategoriesPage() {
  const [expanded, setExpanded] = useState<string[]>([]);
  const reveal = ({ pid }: Row) =>
    pid !== ROOT && setExpanded((all) => [...new Set([...all, String(pid)])]);
  return (
    <ResourceList
      base={CATEGORIES}
      form={form}
      onAdded={reveal}
      renderers={{ pid: (row) => (row.pid === ROOT ? '（顶级）' : undefined) }}
      // What a search finds may be at any depth, so it is listed flat.
      view={(resource, list) =>
        list.isFiltered || list.total === 0 ? undefined : (
          <CategoryTree
            resource={resource}
            form={form}
            expanded={expanded}
            onExpand={setExpanded}
            onAdded={reveal}
          />
        )
      }
    />
  );
}
