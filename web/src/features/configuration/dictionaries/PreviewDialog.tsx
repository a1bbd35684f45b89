import { Form } from 'antd';
import { useState } from 'react';
import type { Row } from '../../../api/rows';
import { DictRadio } from '../../../resource/dictionary/DictRadio';
import { DictSearchSelect } from '../../../resource/dictionary/DictSearchSelect';
import { DictSelect } from '../../../resource/dictionary/DictSelect';
import { DictText } from '../../../resource/dictionary/DictText';
import { Dialog } from '../../../ui/Dialog';

/** The dictionary as forms offer it. */
export function PreviewDialog({ dictionary }: { dictionary: Row }) {
  const code = String(dictionary.dictCode);
  const [one, setOne] = useState<string>();
  const [several, setSeveral] = useState<string>();
  const single = { code, value: one, onChange: setOne };
  return (
    <Dialog title={`预览「${dictionary.dictName}」`} footer={null}>
      <Form layout="vertical">
        <Form.Item label="下拉" htmlFor="preview-select">
          <DictSelect id="preview-select" {...single} />
        </Form.Item>
        <Form.Item label="单选">
          <DictRadio {...single} />
        </Form.Item>
        <Form.Item label="搜索" htmlFor="preview-search">
          <DictSearchSelect id="preview-search" {...single} />
        </Form.Item>
        <Form.Item
          label="多选"
          htmlFor="preview-several"
          extra={
            several && (
              <>
                保存为 {several}，显示为 <DictText code={code} value={several} />
              </>
            )
          }
        >
          <DictSelect
            id="preview-several"
            multiple
            code={code}
            value={several}
            onChange={setSeveral}
          />
        </Form.Item>
      </Form>
    </Dialog>
  );
}
