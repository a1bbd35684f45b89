import { useQuery } from '@tanstack/react-query';
import { Alert, App, Button, Form, Input, Select } from 'antd';
import type { TextAreaRef } from 'antd/es/input/TextArea';
import { useId, useRef, useState } from 'react';
import { useCan } from '../../../api/auth';
import { ApiError } from '../../../api/errors';
import type { Row } from '../../../api/rows';
import { useCommand } from '../../../api/useCommand';
import { REPORTS } from '../../../resource/popup/api';
import { Loaded } from '../../../ui/Loaded';
import { useOverlay } from '../../../ui/overlays';
import { Panel } from '../../../ui/Panel';
import { HEADS, type ReportColumn, saveReport, sourcesQuery, storedQuery } from '../api';
import { ColumnSettings } from './ColumnSettings';
import styles from './Designer.module.css';
import { Preview } from './Preview';
import { TableBrowser } from './TableBrowser';
import { useParsedDraft } from './useParsedDraft';

const WIDTH = 1200;

interface Basics {
  name: string;
  code: string;
  dataSourceId?: string | null;
  remark?: string;
  statement: string;
}

/** Designs a new report, or changes `report`. */
export function DesignerPanel({ report }: { report?: Row }) {
  const stored = useQuery({ ...storedQuery(report?.id ?? ''), enabled: Boolean(report) });
  if (!report) return <Designer columns={[]} />;
  if (stored.data) return <Designer {...stored.data} />;
  return stored.isError ? (
    <Panel title={String(report.name)} size={WIDTH}>
      <Loaded query={stored}>{() => null}</Loaded>
    </Panel>
  ) : null;
}

function Designer({ row, columns: stored }: { row?: Row; columns: ReportColumn[] }) {
  const { close } = useOverlay();
  const { modal } = App.useApp();
  const [form] = Form.useForm<Basics>();
  const formId = useId();
  const editor = useRef<TextAreaRef>(null);
  const [touched, setTouched] = useState(false);
  const sources = useQuery({ ...sourcesQuery, enabled: useCan('sys/dataSource:view') });
  const { tables, parsed, draft, isParsing, error, set } = useParsedDraft(
    {
      statement: Form.useWatch('statement', form) ?? '',
      dataSourceId: Form.useWatch('dataSourceId', form) ?? undefined,
    },
    stored,
  );
  const save = useCommand(
    (basics: Basics) =>
      saveReport({ ...basics, columns: draft.columns, id: row?.id, version: row?.version }),
    { refreshes: [HEADS, REPORTS], success: '已保存', onSuccess: close, inlineErrors: true },
  );
  const codeRefused = save.error instanceof ApiError && save.error.field === 'code';

  function insert(sql: string) {
    const area = editor.current?.resizableTextArea?.textArea;
    if (!area) return;
    area.focus();
    area.setRangeText(sql, area.selectionStart, area.selectionEnd, 'end');
    form.setFields([{ name: 'statement', value: area.value, errors: [] }]);
    setTouched(true);
  }

  const leave = () =>
    touched
      ? modal.confirm({
          title: '放弃未保存的修改？',
          okText: '放弃',
          cancelText: '继续编辑',
          okButtonProps: { danger: true },
          onOk: close,
        })
      : close();

  return (
    <Panel
      title={row ? `设计「${row.name}」` : '新建报表'}
      size={WIDTH}
      onClose={leave}
      footer={save.error && <Alert type="error" showIcon title={save.error.message} />}
      extra={
        <Button
          type="primary"
          htmlType="submit"
          form={formId}
          disabled={isParsing}
          loading={save.isPending}
        >
          保存
        </Button>
      }
    >
      <Form<Basics>
        form={form}
        name={formId}
        layout="vertical"
        initialValues={row}
        scrollToFirstError={{ focus: true }}
        onValuesChange={() => {
          setTouched(true);
          if (save.isError) save.reset();
        }}
        onFinish={(basics) => !error && save.mutate(basics)}
      >
        <div className={styles.basics}>
          <Form.Item name="name" label="报表名称" rules={[{ required: true, whitespace: true }]}>
            <Input autoComplete="off" />
          </Form.Item>
          <Form.Item
            name="code"
            label="报表编码"
            validateStatus={codeRefused ? 'error' : undefined}
            rules={[
              { required: true },
              { pattern: /^[\w-]*$/, message: '只能含有字母、数字、- 和 _' },
            ]}
          >
            <Input autoComplete="off" placeholder="如 stock_by_model" disabled={Boolean(row)} />
          </Form.Item>
          <Form.Item name="dataSourceId" label="数据源">
            <Select
              allowClear
              placeholder="本企业的数据"
              options={sources.data?.map(({ id, label }) => ({ value: id, label }))}
              notFoundContent="还没有其他数据源"
            />
          </Form.Item>
          <Form.Item name="remark" label="备注">
            <Input autoComplete="off" />
          </Form.Item>
        </div>
        <div className={styles.editor}>
          <Form.Item
            name="statement"
            label="SQL"
            rules={[{ required: true, whitespace: true, message: '请输入 SQL' }]}
            {...(error && { validateStatus: 'error', help: error.message })}
          >
            <Input.TextArea
              ref={editor}
              spellCheck={false}
              placeholder={
                '一条 SELECT 查询，例如：\nSELECT model_name, count(*) AS total\nFROM machine\nGROUP BY model_name'
              }
            />
          </Form.Item>
          <TableBrowser tables={tables} onInsert={insert} />
        </div>
      </Form>

      <section aria-label="字段" aria-busy={isParsing}>
        <h2 className={styles.heading}>字段</h2>
        <ColumnSettings
          parsed={parsed}
          columns={draft.columns}
          onChange={(name, change) => {
            setTouched(true);
            set(name, change);
          }}
        />
      </section>
      {draft.columns.length > 0 && (
        <section aria-label="预览">
          <h2 className={styles.heading}>预览</h2>
          <Preview draft={draft} />
        </section>
      )}
    </Panel>
  );
}
