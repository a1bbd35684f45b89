import { Form } from 'antd';
import type { ControlProps } from '../../../resource/extensions';
import { ScanInput } from '../../../resource/fields/ScanInput';
import { asStrings } from '../../../resource/fields/values';
import { FormDialog } from '../../../resource/form/FormDialog';
import { useShow } from '../../../ui/overlays';
import { productionApi } from '../api';
import { LabelsDialog } from './LabelsDialog';

/** They are sent in the address, whose length proxies limit. */
const MOST_AT_ONCE = 200;

function Serials({ id, value, onChange = () => {} }: ControlProps) {
  return <ScanInput id={id} value={asStrings(value)} onChange={onChange} />;
}

export function ReprintDialog() {
  const show = useShow();
  return (
    <FormDialog
      title="补打标签"
      okText="预览"
      extra={
        <Form.Item
          name="sns"
          label="机器编号"
          extra="导入的机器也可以打印。按 Ctrl+Enter 预览"
          rules={[
            { required: true, message: '请输入机器编号' },
            { type: 'array', max: MOST_AT_ONCE, message: `一次最多 ${MOST_AT_ONCE} 台` },
          ]}
        >
          <Serials />
        </Form.Item>
      }
      onSubmit={async ({ sns }) =>
        show(
          <LabelsDialog labels={await productionApi.labels({ sns: asStrings(sns).join(',') })} />,
        )
      }
    />
  );
}
