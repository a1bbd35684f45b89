import { Form, Input } from 'antd';
import type { Row } from '../../../api/rows';
import type { FormExtensions } from '../../../resource/extensions';
import { duplicateCheck, ruleCheck } from '../../../resource/form/validators';
import { ResourceList } from '../../../resource/ResourceList';
import { Dialog } from '../../../ui/Dialog';
import { useShow } from '../../../ui/overlays';
import { CHECK_RULES, StepsInput, stepsOf, WHOLE } from './StepsInput';

const form: FormExtensions = {
  controls: { ruleJson: StepsInput },
  rules: () => ({ ruleCode: [duplicateCheck('sys_check_rule', 'rule_code')] }),
};

const summaryOf = ({ ruleJson }: Row) =>
  stepsOf(ruleJson)
    .map(({ digits, pattern }) => `${digits === WHOLE ? '整个值' : `${digits} 位`} ${pattern}`)
    .join('；');

export default function CheckRulesPage() {
  const show = useShow();
  return (
    <ResourceList
      base={CHECK_RULES}
      form={form}
      renderers={{ ruleJson: summaryOf }}
      rowActions={(row) => [{ title: '测试', onClick: () => show(<TestDialog rule={row} />) }]}
    />
  );
}

/** The saved rule at work in a form. */
function TestDialog({ rule }: { rule: Row }) {
  return (
    <Dialog title={`测试「${rule.ruleName}」`} footer={null}>
      <Form name="ruleTest" layout="vertical">
        <Form.Item
          name="value"
          label="要检查的值"
          hasFeedback
          validateDebounce={250}
          extra={summaryOf(rule)}
          rules={[ruleCheck(String(rule.ruleCode))]}
        >
          <Input autoFocus autoComplete="off" />
        </Form.Item>
      </Form>
    </Dialog>
  );
}
