import { useQuery } from '@tanstack/react-query';
import { Checkbox, Flex, Form, Input, Select } from 'antd';
import { useState } from 'react';
import { builtInQuery, layoutQuery, type ReportLayout } from '../../resource/popup/api';
import { PopupInput } from '../../resource/popup/PopupInput';
import { Dialog } from '../../ui/Dialog';
import { Loaded } from '../../ui/Loaded';

const FILLED_COLUMNS = 3;

/** Shows how a report fills a form through the popup picker. Without `code`, any built-in one. */
export function PickerTrialDialog({ code: given }: { code?: string }) {
  const builtIn = useQuery({ ...builtInQuery, enabled: !given });
  const [chosen, setChosen] = useState(given);
  const [multi, setMulti] = useState(false);
  const code = chosen ?? builtIn.data?.[0]?.code;
  const layout = useQuery({ ...layoutQuery(code ?? ''), enabled: Boolean(code) });

  return (
    <Dialog title={given ? '试用弹窗选择' : '内置报表'} width={480} footer={null}>
      <Flex vertical gap={12}>
        {!given && (
          <>
            每个列表页都是一张内置报表，可用于弹窗选择或放进菜单，权限和数据范围与列表页相同。
            <Select
              aria-label="报表"
              showSearch={{ optionFilterProp: 'label' }}
              options={builtIn.data?.map((each) => ({
                value: each.code,
                label: `${each.name}（${each.code}）`,
              }))}
              value={code}
              onChange={setChosen}
            />
          </>
        )}
        <Checkbox checked={multi} onChange={(event) => setMulti(event.target.checked)}>
          允许多选
        </Checkbox>
        <Loaded query={layout}>
          {(loaded) => <TrialForm key={code} layout={loaded} multi={multi} />}
        </Loaded>
      </Flex>
    </Dialog>
  );
}

function TrialForm({ layout, multi }: { layout: ReportLayout; multi: boolean }) {
  const columns = layout.columns.slice(0, FILLED_COLUMNS);
  const fields = columns.map(({ dataIndex }) => dataIndex).join();
  return (
    <Form name="pickerTrial" layout="vertical">
      {columns.map(({ dataIndex, title }, place) => (
        <Form.Item key={dataIndex} name={dataIndex} label={title}>
          {place === 0 ? (
            <PopupInput
              triggerChange
              code={layout.cgRpConfigId}
              orgFields={fields}
              destFields={fields}
              multi={multi}
            />
          ) : (
            <Input readOnly variant="filled" placeholder="选择后自动填入" />
          )}
        </Form.Item>
      ))}
    </Form>
  );
}
