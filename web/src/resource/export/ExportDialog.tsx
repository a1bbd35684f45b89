import { Form, Radio } from 'antd';
import { useState } from 'react';
import { wording } from '../../api/errors';
import { JOBS } from '../../api/jobs';
import { resourceApi } from '../../api/resource';
import type { ResourceDescription } from '../../api/types';
import { useCommand } from '../../api/useCommand';
import { Dialog } from '../../ui/Dialog';
import { formatCount } from '../../ui/format';
import { useOverlay, useShow } from '../../ui/overlays';
import { isFileField } from '../fields/files/attachments';
import { JobDialog } from '../jobs/JobDialog';
import type { ColumnChoice } from '../list/useColumnChoice';
import type { List } from '../list/useList';
import type { Selection } from '../list/useSelection';

interface Props {
  resource: ResourceDescription;
  list: List;
  selection: Selection;
  columns: ColumnChoice;
}

const MOST_ROWS_WITHOUT_A_JOB = 5000;
/** More would outgrow the request line that proxies accept. A job takes them in its body. */
const MOST_IDS_IN_AN_ADDRESS = 200;

export function ExportDialog({ resource, list, selection, columns }: Props) {
  const api = resourceApi(resource.base);
  const { close } = useOverlay();
  const show = useShow();
  const ids = 'ids' in selection.target ? selection.target.ids : [];
  const [onlySelected, setOnlySelected] = useState(ids.length > 0);
  const [onlyVisible, setOnlyVisible] = useState(true);
  const [zipped, setZipped] = useState(false);

  const request = {
    ...list.filter,
    ...list.sort,
    ...(onlySelected && { selections: ids.join(',') }),
    columns: (onlyVisible ? columns.visible : columns.available).map(({ name }) => name).join(','),
  };
  const tooManyIds = onlySelected && ids.length > MOST_IDS_IN_AN_ADDRESS;
  const asJob = !zipped && (onlySelected ? tooManyIds : list.total > MOST_ROWS_WITHOUT_A_JOB);
  const download = useCommand(zipped ? api.exportZip : api.exportNow, {
    success: wording.downloadStarted,
    onSuccess: close,
  });
  const start = useCommand(api.exportStart, {
    refreshes: [JOBS],
    onSuccess: (job) => {
      close();
      show(<JobDialog job={job} saveWhenDone />);
    },
  });
  const run = asJob ? start : download;

  return (
    <Dialog
      title={`导出${resource.noun}`}
      width={460}
      okText="导出"
      confirmLoading={run.isPending}
      okButtonProps={{ disabled: zipped && tooManyIds }}
      onOk={() => run.mutate(request)}
    >
      <Form layout="vertical">
        <Form.Item label="导出范围" extra={asJob && '数据较多，将在后台生成文件，完成后自动下载。'}>
          <Radio.Group
            name="rows"
            value={onlySelected}
            onChange={(event) => setOnlySelected(event.target.value)}
          >
            <Radio value={false}>
              {list.isFiltered ? '筛选出的' : '全部'} {formatCount(list.total)} 条
            </Radio>
            {ids.length > 0 && <Radio value>所选的 {formatCount(ids.length)} 条</Radio>}
          </Radio.Group>
        </Form.Item>
        {resource.fields.some(isFileField) && (
          <Form.Item
            label="导出内容"
            extra={
              zipped &&
              tooManyIds &&
              `一次最多打包所选的 ${MOST_IDS_IN_AN_ADDRESS} 条，请改用筛选。`
            }
          >
            <Radio.Group
              name="content"
              value={zipped}
              onChange={(event) => setZipped(event.target.value)}
            >
              <Radio value={false}>表格（xlsx）</Radio>
              <Radio value>文件打包（zip）</Radio>
            </Radio.Group>
          </Form.Item>
        )}
        <Form.Item label="包含的列" hidden={zipped}>
          <Radio.Group
            name="columns"
            value={onlyVisible}
            onChange={(event) => setOnlyVisible(event.target.value)}
          >
            <Radio value>当前显示的 {columns.visible.length} 列</Radio>
            <Radio value={false}>全部 {columns.available.length} 列</Radio>
          </Radio.Group>
        </Form.Item>
      </Form>
    </Dialog>
  );
}
