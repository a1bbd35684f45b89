import { DownOutlined, SearchOutlined, UpOutlined } from '@ant-design/icons';
import { Button, Flex } from 'antd';
import { type SyntheticEvent, useState } from 'react';
import type { Filter } from '../../api/rows';
import { useDevice } from '../../ui/useDevice';
import { withoutBlanks } from '../list/listState';
import type { ReportLayout, ReportQueryField } from './api';
import { QueryInput } from './QueryInput';
import styles from './ReportFilters.module.css';

interface Props {
  layout: ReportLayout;
  filter: Filter;
  onSearch: (filter: Filter) => void;
}

const isSet = ({ field }: ReportQueryField, filter: Filter) =>
  ['', '_begin', '_end'].some((suffix) => `${field}${suffix}` in filter);

/** A report's search form. It asks on 查询 or Enter, not as one types: a report may be slow. */
export function ReportFilters({ layout, filter, onSearch }: Props) {
  const [expanded, setExpanded] = useState(false);
  const [edits, setEdits] = useState<Record<string, string | undefined>>({});
  const room = useDevice() === 'mobile' ? 1 : 3;
  const fields = layout.queryFields;
  if (fields.length === 0) return null;

  const draft = withoutBlanks({ ...filter, ...edits });
  const search = (next: Filter) => {
    setEdits({});
    onSearch(next);
  };
  const submit = (event: SyntheticEvent) => {
    event.preventDefault();
    // React would pass it on, through the dialog's portal, to the form that the picker is in.
    event.stopPropagation();
    search(draft);
  };

  return (
    <search>
      <form className={styles.form} onSubmit={submit}>
        {fields
          .filter((field, place) => expanded || place < room || isSet(field, draft))
          .map((field) => (
            <QueryInput
              key={field.field}
              field={field}
              choices={layout.dictOptions[field.field]}
              filter={draft}
              onChange={(change) => setEdits((earlier) => ({ ...earlier, ...change }))}
            />
          ))}
        <Flex gap={8}>
          <Button type="primary" htmlType="submit" icon={<SearchOutlined aria-hidden />}>
            查询
          </Button>
          <Button onClick={() => search({})}>重置</Button>
          {fields.length > room && (
            <Button
              type="link"
              aria-expanded={expanded}
              icon={expanded ? <UpOutlined aria-hidden /> : <DownOutlined aria-hidden />}
              onClick={() => setExpanded(!expanded)}
            >
              {expanded ? '收起' : '展开'}
            </Button>
          )}
        </Flex>
      </form>
    </search>
  );
}
