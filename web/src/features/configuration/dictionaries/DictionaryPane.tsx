import { ArrowLeftOutlined, PlusOutlined } from '@ant-design/icons';
import { useQuery } from '@tanstack/react-query';
import { Button, Typography } from 'antd';
import { DICT_ITEMS } from '../../../api/dictionaries';
import { wording } from '../../../api/errors';
import { resourceApi } from '../../../api/resource';
import type { Row } from '../../../api/rows';
import type { ResourceDescription } from '../../../api/types';
import { useCommand } from '../../../api/useCommand';
import { ActionButtons } from '../../../resource/ActionButtons';
import { AddDialog } from '../../../resource/form/AddDialog';
import { EditDialog } from '../../../resource/form/EditDialog';
import { ImportDialog } from '../../../resource/import/ImportDialog';
import { IconButton } from '../../../ui/IconButton';
import { Loaded } from '../../../ui/Loaded';
import { useShow } from '../../../ui/overlays';
import styles from './Dictionaries.module.css';
import { ItemTable, without } from './ItemTable';
import { PreviewDialog } from './PreviewDialog';
import { BinDialog } from './RecycleBin';

interface Props {
  resource: ResourceDescription;
  dictionary: Row;
  onBack?: () => void;
}

function noteOn({ builtin, extensible }: Row): string {
  if (!builtin) return '';
  const more = extensible ? '，也可以增加或停用字典项' : '，取值由系统的流程决定';
  return `内置字典：可以改名称、颜色和顺序${more}。`;
}

/** One dictionary, with its items. */
export function DictionaryPane({ resource, dictionary, onBack }: Props) {
  const show = useShow();
  const api = resourceApi(DICT_ITEMS);
  const described = useQuery(api.describe());
  const items = described.data;
  const dictId = String(dictionary.id);
  const exportItems = useCommand(
    () => api.exportNow({ dictId, column: 'sortOrder', order: 'asc' }),
    { success: wording.downloadStarted },
  );

  const actions = [
    { title: '预览', onClick: () => show(<PreviewDialog dictionary={dictionary} />) },
    dictionary.actions.includes('edit') && {
      title: '编辑字典',
      onClick: () => show(<EditDialog resource={resource} row={dictionary} />),
    },
    items?.verbs.includes('import') &&
      dictionary.extensible === true && {
        title: '导入字典项',
        onClick: () => show(<ImportDialog resource={items} />),
      },
    items?.verbs.includes('export') && { title: '导出字典项', onClick: () => exportItems.mutate() },
    dictionary.actions.includes('delete') && {
      title: '删除字典',
      danger: true,
      onClick: () => show(<BinDialog dictionary={dictionary} />),
    },
  ].filter((action) => typeof action === 'object');

  return (
    <section aria-label="字典项">
      <div className={styles.heading}>
        {onBack && <IconButton label="返回" icon={<ArrowLeftOutlined />} onClick={onBack} />}
        <h2>{String(dictionary.dictName)}</h2>
        <Typography.Text code copyable>
          {String(dictionary.dictCode)}
        </Typography.Text>
        <div className={styles.tools}>
          <ActionButtons actions={actions} room={3} />
          {items?.verbs.includes('add') && dictionary.extensible === true && (
            <Button
              icon={<PlusOutlined aria-hidden />}
              onClick={() =>
                show(<AddDialog resource={without(items, ['dictId'])} preset={{ dictId }} />)
              }
            >
              新增字典项
            </Button>
          )}
        </div>
      </div>
      <Typography.Paragraph type="secondary" style={{ marginBlock: '4px 12px' }}>
        {[dictionary.description, noteOn(dictionary)].filter(Boolean).join('。')}
      </Typography.Paragraph>
      <Loaded query={described}>
        {(loaded) => <ItemTable resource={loaded} dictionary={dictionary} />}
      </Loaded>
    </section>
  );
}
