import { Button, Flex, Form, Input, Radio, Tag, Typography } from 'antd';
import type { components } from '../../api/schema';
import styles from './Visits.module.css';

export type PatrolItem = components['schemas']['PatrolItem'];

type Answers = Record<string, { result?: string; note?: string } | undefined>;

const RESULTS = [
  { value: 'pass', label: '合格' },
  { value: 'fail', label: '不合格', className: styles.fail },
  { value: 'skip', label: '不适用', className: styles.skip },
];

/** By id and not by place, since the checklist may be edited while it is being filled in. */
const pathOf = ({ id }: PatrolItem, part: string) => ['answers', `item${id}`, part];

/** The form's answers, as the server takes them. */
export const answerLines = (answers: unknown) =>
  Object.entries((answers ?? {}) as Answers).map(([key, answer]) => ({
    itemId: key.replace('item', ''),
    ...answer,
  }));

function Check({ item, failed }: { item: PatrolItem; failed: boolean }) {
  return (
    <li>
      <div>
        <strong>{item.name}</strong> {item.critical && <Tag color="red">关键项</Tag>}
      </div>
      {item.guidance && <Typography.Text type="secondary">{item.guidance}</Typography.Text>}
      <Form.Item name={pathOf(item, 'result')} rules={[{ required: true, message: '请选择结果' }]}>
        <Radio.Group
          block
          aria-label={item.name}
          size="large"
          optionType="button"
          buttonStyle="solid"
          options={RESULTS}
        />
      </Form.Item>
      {failed && (
        <Form.Item
          name={pathOf(item, 'note')}
          rules={[
            { required: item.critical, whitespace: true, message: '请说明情况' },
            { max: 128, message: '不能超过 128 个字符' },
          ]}
        >
          <Input
            aria-label={`${item.name}的问题`}
            size="large"
            placeholder={item.critical ? '是什么问题（必填）' : '是什么问题'}
            onPressEnter={(event) => event.preventDefault()}
          />
        </Form.Item>
      )}
    </li>
  );
}

/** One tap an item, or only for those that are wrong and then one for the rest. */
export function Checklist({ items }: { items: PatrolItem[] }) {
  const form = Form.useFormInstance();
  const answers = Form.useWatch<Answers | undefined>('answers', form);
  const resultOf = ({ id }: PatrolItem) => answers?.[`item${id}`]?.result;
  const left = items.filter((item) => !resultOf(item));
  const failures = items.filter((item) => resultOf(item) === 'fail').length;
  const passTheRest = () =>
    form.setFields(
      left.map((item) => ({ name: pathOf(item, 'result'), value: 'pass', errors: [] })),
    );
  return (
    <>
      <ol className={styles.checklist} aria-label="检查项目">
        {items.map((item) => (
          <Check key={item.id} item={item} failed={resultOf(item) === 'fail'} />
        ))}
      </ol>
      <Flex align="center" justify="space-between" gap={8} className={styles.tally}>
        <span role="status">
          已查 {items.length - left.length} / {items.length} 项
          {failures > 0 && `，${failures} 项不合格`}
        </span>
        <Button disabled={left.length === 0} onClick={passTheRest}>
          其余都合格
        </Button>
      </Flex>
    </>
  );
}
