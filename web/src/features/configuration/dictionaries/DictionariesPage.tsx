import { DeleteOutlined } from '@ant-design/icons';
import { Button, Pagination, Tag } from 'antd';
import { useState } from 'react';
import type { Row } from '../../../api/rows';
import type { ResourceDescription } from '../../../api/types';
import { duplicateCheck } from '../../../resource/form/validators';
import { EmptyList } from '../../../resource/list/EmptyList';
import type { List } from '../../../resource/list/useList';
import { ResourceList } from '../../../resource/ResourceList';
import { useShow } from '../../../ui/overlays';
import { useDevice } from '../../../ui/useDevice';
import styles from './Dictionaries.module.css';
import { DictionaryPane } from './DictionaryPane';
import { DICTIONARIES, RecycleBin } from './RecycleBin';

export default function DictionariesPage() {
  const show = useShow();
  const [chosen, setChosen] = useState<Row['id']>();
  return (
    <ResourceList
      base={DICTIONARIES}
      form={{ rules: () => ({ dictCode: [duplicateCheck('sys_dict', 'dict_code')] }) }}
      // A new dictionary is empty, so its items are always the next step.
      onAdded={({ id }) => setChosen(id)}
      actions={
        <Button icon={<DeleteOutlined aria-hidden />} onClick={() => show(<RecycleBin />)}>
          回收站
        </Button>
      }
      view={(resource, list) => (
        <Panes resource={resource} list={list} chosen={chosen} onChoose={setChosen} />
      )}
    />
  );
}

interface PanesProps {
  resource: ResourceDescription;
  list: List;
  chosen?: Row['id'];
  onChoose: (id?: Row['id']) => void;
}

/** Side by side, or on a phone one after the other. */
function Panes({ resource, list, chosen, onChoose }: PanesProps) {
  const isMobile = useDevice() === 'mobile';
  if (list.query.isError || (list.total === 0 && !list.isLoading)) {
    return <EmptyList resource={resource} list={list} />;
  }
  const current =
    list.rows.find(({ id }) => id === chosen) ?? (isMobile ? undefined : list.rows[0]);

  return (
    <div className={styles.panes}>
      <nav aria-label="字典" hidden={isMobile && current !== undefined}>
        <ul className={styles.dictionaries}>
          {list.rows.map((row) => (
            <li key={row.id}>
              <button type="button" aria-current={row === current} onClick={() => onChoose(row.id)}>
                <span className={styles.name}>
                  {String(row.dictName)}
                  <small>{String(row.dictCode)}</small>
                </span>
                {row.builtin === true && <Tag>内置</Tag>}
              </button>
            </li>
          ))}
        </ul>
        <Pagination
          simple
          hideOnSinglePage
          align="center"
          showSizeChanger={false}
          current={list.pageNo}
          pageSize={list.pageSize}
          total={list.total}
          onChange={list.setPage}
        />
      </nav>
      {current && (
        <DictionaryPane
          key={current.id}
          resource={resource}
          dictionary={current}
          onBack={isMobile ? () => onChoose() : undefined}
        />
      )}
    </div>
  );
}
