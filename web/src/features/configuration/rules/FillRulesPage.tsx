import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Button, Flex, Form, Input, InputNumber, Select, Typography } from 'antd';
import { useEffect, useState } from 'react';
import { client } from '../../../api/client';
import type { Row, Values } from '../../../api/rows';
import { useCommand } from '../../../api/useCommand';
import type { ControlProps, FormExtensions } from '../../../resource/extensions';
import { duplicateCheck } from '../../../resource/form/validators';
import { ResourceList } from '../../../resource/ResourceList';
import { Dialog } from '../../../ui/Dialog';
import { useShow } from '../../../ui/overlays';
import { useDebounced } from '../../../ui/useDebounced';
import styles from '../Configuration.module.css';
import { Outlook } from '../Outlook';

const FILL_RULES = 'sys/fillRule';

/** Each kind's parameters, with the values that the server takes for absent ones. */
const PARAMETERS: Record<string, Values> = {
  serial: { prefix: '', date: 'day', digits: 4 },
  random: { prefix: '', length: 8 },
};

const DATES = [
  { value: 'day', label: '年月日，每天重新计数' },
  { value: 'month', label: '年月，每月重新计数' },
  { value: 'year', label: '年，每年重新计数' },
  { value: 'none', label: '不含日期，一直累加' },
];

/** Those of the stored parameters that the kind has. */
function settingsOf(kind: unknown, stored: unknown): Values {
  const given: Values = JSON.parse(String(stored || '{}'));
  const usual = Object.entries(PARAMETERS[String(kind)] ?? {});
  return Object.fromEntries(usual.map(([name, value]) => [name, given[name] ?? value]));
}

function summaryOf({ ruleClass, ruleParams }: Row): string {
  const { prefix, date, digits, length } = settingsOf(ruleClass, ruleParams);
  const parts = [
    prefix && `前缀 ${prefix}`,
    DATES.find(({ value }) => value === date)?.label,
    (digits ?? length) && `${digits ?? length} 位`,
  ];
  return parts.filter(Boolean).join('；') || '—';
}

const form: FormExtensions = {
  controls: { ruleParams: ParametersInput },
  rules: () => ({ ruleCode: [duplicateCheck('sys_fill_rule', 'rule_code')] }),
};

export default function FillRulesPage() {
  const show = useShow();
  return (
    <ResourceList
      base={FILL_RULES}
      form={form}
      renderers={{ ruleParams: summaryOf }}
      rowActions={(row) => [{ title: '测试', onClick: () => show(<TestDialog rule={row} />) }]}
    />
  );
}

function ParametersInput({ id, value, onChange }: ControlProps) {
  const ruleClass = Form.useWatch<string | undefined>('ruleClass');
  const settings = settingsOf(ruleClass, value);
  const ruleParams = JSON.stringify(settings);
  const set = (change: Values) => onChange?.(JSON.stringify({ ...settings, ...change }));

  // Another kind's parameters would be refused.
  const hasStrays = Object.keys(JSON.parse(String(value || '{}'))).some(
    (name) => !(name in settings),
  );
  useEffect(() => {
    if (ruleClass && hasStrays) onChange?.(ruleParams);
  }, [ruleClass, hasStrays, ruleParams, onChange]);

  const asked = useDebounced(JSON.stringify({ ruleClass, ruleParams }));
  const preview = useQuery({
    queryKey: [FILL_RULES, 'preview', asked],
    queryFn: () => client.get<string>(`${FILL_RULES}/preview`, JSON.parse(asked)),
    enabled: 'ruleClass' in JSON.parse(asked),
    placeholderData: keepPreviousData,
  });

  if (!ruleClass) return <Typography.Text type="secondary">请先选择生成方式。</Typography.Text>;
  const count = 'digits' in settings ? 'digits' : 'length';
  return (
    <>
      {'prefix' in settings ? (
        <Flex wrap gap={8}>
          <Input
            id={id}
            aria-label="前缀"
            prefix={<Typography.Text type="secondary">前缀</Typography.Text>}
            style={{ flex: '1 1 140px' }}
            value={String(settings.prefix)}
            onChange={(event) => set({ prefix: event.target.value })}
          />
          {'date' in settings && (
            <Select
              aria-label="日期"
              style={{ flex: '1 1 210px' }}
              options={DATES}
              value={settings.date}
              onChange={(date) => set({ date })}
            />
          )}
          <InputNumber
            aria-label="位数"
            prefix={<Typography.Text type="secondary">位数</Typography.Text>}
            style={{ width: 120 }}
            precision={0}
            value={Number(settings[count])}
            onChange={(number) => number !== null && set({ [count]: number })}
          />
        </Flex>
      ) : (
        <Typography.Text type="secondary">
          按表单中的上级分类（pid）生成，不需要参数。
        </Typography.Text>
      )}
      <Outlook query={preview}>{(next) => <Next value={next} />}</Outlook>
    </>
  );
}

function Next({ value }: { value: string }) {
  return (
    <>
      下一个值：<strong className={styles.code}>{value}</strong>
    </>
  );
}

function TestDialog({ rule: { ruleName, ruleCode } }: { rule: Row }) {
  const [taken, setTaken] = useState<string>();
  const next = useQuery({
    queryKey: [FILL_RULES, 'testFillRule', ruleCode],
    queryFn: () => client.get<string>(`${FILL_RULES}/testFillRule`, { ruleCode: String(ruleCode) }),
  });
  const take = useCommand(
    () => client.put<string>(`${FILL_RULES}/executeRuleByCode/${ruleCode}`, {}),
    { refreshes: [FILL_RULES], onSuccess: setTaken },
  );
  return (
    <Dialog
      title={`测试「${ruleName}」`}
      footer={
        <Button loading={take.isPending} onClick={() => take.mutate()}>
          取用一个值
        </Button>
      }
    >
      <Typography.Text type="secondary">查看不占用流水号；取用过的不会再次生成。</Typography.Text>
      <Outlook query={next}>{(value) => <Next value={value} />}</Outlook>
      {taken && (
        <Typography.Paragraph copyable={{ text: taken }} style={{ margin: 12 }}>
          已取用：<strong className={styles.code}>{taken}</strong>
        </Typography.Paragraph>
      )}
    </Dialog>
  );
}
