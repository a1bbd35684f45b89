import { Button, Flex, Form } from 'antd';
import { useRef } from 'react';
import type { Row, Values } from '../../../api/rows';
import type { ResourceDescription } from '../../../api/types';
import { useCommand } from '../../../api/useCommand';
import { FieldItem } from '../../../resource/form/FieldItem';
import { FormDialog } from '../../../resource/form/FormDialog';
import styles from '../Forms.module.css';
import { useSaveRow } from '../useSaveRow';
import { type BuiltInTemplate, given, SMS, samplesOf, TEMPLATES, type Variables } from './api';
import { Trial } from './Trial';

interface Props {
  resource: ResourceDescription;
  row?: Row;
  /** The built-in template that this rewords, which fixes its code, channel and variables. */
  builtIn?: BuiltInTemplate;
}

export function TemplateDialog({ resource, row, builtIn }: Props) {
  const [form] = Form.useForm<Values>();
  const template: Values = { ...builtIn, ...row };
  const initialValues = { ...template, samples: samplesOf(row, builtIn) };
  const typed: Values = { ...template, ...Form.useWatch((values: Values) => values, form) };
  const text = (name: string) => String(typed[name] ?? '');
  const contentBox = useRef<HTMLDivElement>(null);
  const saveRow = useSaveRow(resource, row);

  const save = useCommand(
    ({ samples, ...values }: Values) => {
      const testData = given(samples as Variables);
      const templateTestJson = Object.keys(testData).length > 0 ? JSON.stringify(testData) : null;
      return saveRow({ ...template, ...values, templateTestJson });
    },
    { refreshes: [TEMPLATES], success: '已保存', inlineErrors: true },
  );

  function item(name: string) {
    const field = resource.fields.find((each) => each.name === name);
    return field && <FieldItem base={TEMPLATES} field={field} row={row} />;
  }

  function insert(variable: string) {
    const box = contentBox.current?.querySelector('textarea');
    if (!box) return;
    box.setRangeText(`\${${variable}}`, box.selectionStart, box.selectionEnd, 'end');
    form.setFieldValue('templateContent', box.value);
    box.focus();
  }

  const body = (
    <div className={styles.withSide}>
      <div>
        {!builtIn && (
          <div className={styles.pair}>
            {!row && item('templateCode')}
            {item('templateType')}
          </div>
        )}
        {item('templateName')}
        <div ref={contentBox}>{item('templateContent')}</div>
        {builtIn && (
          <Flex wrap align="center" gap={8} style={{ marginBottom: 24 }}>
            插入变量
            {Object.keys(builtIn.samples).map((variable) => (
              <Button key={variable} size="small" onClick={() => insert(variable)}>
                {variable}
              </Button>
            ))}
          </Flex>
        )}
        {text('templateType') === SMS && item('providerCode')}
      </div>
      <Form.Item name="samples" label="试一试">
        <Trial
          channel={text('templateType')}
          templateName={text('templateName')}
          templateContent={text('templateContent')}
        />
      </Form.Item>
    </div>
  );

  return (
    <FormDialog
      title={row || builtIn ? `编辑模板 ${template.templateCode}` : '新增模板'}
      width={880}
      form={form}
      initialValues={initialValues}
      extra={body}
      onSubmit={(values) => save.mutateAsync(values)}
    />
  );
}
