import { DeleteOutlined, PlusOutlined } from '@ant-design/icons';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Button, Flex, Input, InputNumber, Typography } from 'antd';
import { useState } from 'react';
import { request } from '../../../api/client';
import type { StepOutcome } from '../../../api/types';
import type { ControlProps } from '../../../resource/extensions';
import { IconButton } from '../../../ui/IconButton';
import { useDebounced } from '../../../ui/useDebounced';
import styles from '../Configuration.module.css';
import { Outlook } from '../Outlook';

export const CHECK_RULES = 'sys/checkRule';
export const WHOLE = '*';

interface Step {
  digits: string | number;
  pattern: string;
  message?: string;
}

const BLANK: Step = { digits: WHOLE, pattern: '', message: '' };

export const stepsOf = (ruleJson: unknown): Step[] =>
  ruleJson ? JSON.parse(String(ruleJson)) : [BLANK];

/** Edits a rule's steps, and tries them on a value before they are saved. */
export function StepsInput({ id, value, onChange }: ControlProps) {
  const steps = stepsOf(value);
  const save = (all: Step[]) => onChange?.(JSON.stringify(all));
  const [sample, setSample] = useState('');
  const ruleJson = useDebounced(steps.every(({ pattern }) => pattern) ? value : undefined);
  const tried = useDebounced(sample);
  const outcomes = useQuery({
    queryKey: ['sys/checkRule/try', ruleJson, tried],
    // The server's patterns are not quite JavaScript's, so only it can tell.
    queryFn: () =>
      request<StepOutcome[]>('POST', `${CHECK_RULES}/try`, { body: { ruleJson, value: tried } }),
    enabled: ruleJson !== undefined,
    placeholderData: ruleJson === undefined ? undefined : keepPreviousData,
  });

  return (
    <Flex vertical gap={8}>
      {steps.map((step, index) => {
        const name = `第 ${index + 1} 步`;
        const set = (change: Partial<Step>) =>
          save(steps.map((each) => (each === step ? { ...step, ...change } : each)));
        return (
          <div key={name} className={styles.step}>
            <InputNumber
              aria-label={`${name}的位数`}
              style={{ width: '100%' }}
              placeholder="整个值"
              suffix={step.digits === WHOLE ? ' ' : '位'}
              controls={false}
              min={1}
              precision={0}
              value={step.digits === WHOLE ? null : Number(step.digits)}
              onChange={(digits) => set({ digits: digits === null ? WHOLE : String(digits) })}
            />
            <Input
              id={index === 0 ? id : undefined}
              aria-label={`${name}的正则表达式`}
              className={styles.code}
              placeholder="正则表达式，如 [A-Z]+"
              autoComplete="off"
              value={step.pattern}
              onChange={(event) => set({ pattern: event.target.value })}
            />
            <IconButton
              label={`删除${name}`}
              icon={<DeleteOutlined />}
              disabled={steps.length === 1}
              onClick={() => save(steps.filter((each) => each !== step))}
            />
            <Input
              aria-label={`${name}的提示`}
              className={styles.wholeRow}
              placeholder="不符合时的提示"
              autoComplete="off"
              value={step.message}
              onChange={(event) => set({ message: event.target.value })}
            />
          </div>
        );
      })}
      <Button
        type="dashed"
        icon={<PlusOutlined aria-hidden />}
        onClick={() => save([...steps, BLANK])}
      >
        添加一步
      </Button>
      <Typography.Text type="secondary">
        填了位数的步骤从左到右各检查接下来的几位；不填位数则检查整个值。
      </Typography.Text>
      <div>
        <Input
          aria-label="试一试"
          prefix={<Typography.Text type="secondary">试一试：</Typography.Text>}
          placeholder="输入一个值，立即看到结果"
          autoComplete="off"
          value={sample}
          onChange={(event) => setSample(event.target.value)}
        />
        <Outlook query={outcomes}>
          {(all) => (tried ? <Outcomes outcomes={all} /> : '规则的写法正确。')}
        </Outlook>
      </div>
    </Flex>
  );
}

function Outcomes({ outcomes }: { outcomes: StepOutcome[] }) {
  const numbered = outcomes.map((outcome, index) => ({ ...outcome, name: `第 ${index + 1} 步` }));
  return numbered.map(({ name, part, message }) => (
    <div key={name}>
      {name}「<span className={styles.code}>{part}</span>」
      <Typography.Text type={message ? 'danger' : 'success'}>{message ?? '通过'}</Typography.Text>
    </div>
  ));
}
