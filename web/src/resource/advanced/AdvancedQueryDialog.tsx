import { PlusOutlined } from '@ant-design/icons';
import { Button, Radio } from 'antd';
import { useState } from 'react';
import type { FieldDescription } from '../../api/types';
import { Dialog } from '../../ui/Dialog';
import { useOverlay } from '../../ui/overlays';
import styles from './AdvancedQuery.module.css';
import { RuleEditor, ruleOn } from './RuleEditor';
import { type AdvancedQuery, MOST_RULES, type Rule } from './rules';
import { SavedQueries } from './SavedQueries';

interface Props {
  base: string;
  fields: FieldDescription[];
  initial: AdvancedQuery;
  onApply: (query: AdvancedQuery) => void;
}

let lastKey = 0;
const keyed = (rules: Rule[]) => rules.map((rule) => ({ ...rule, key: ++lastKey }));

export function AdvancedQueryDialog({ base, fields, initial, onApply }: Props) {
  const { close } = useOverlay();
  const blank = () => keyed(fields.slice(0, 1).map(ruleOn));
  const [match, setMatch] = useState(initial.match);
  const [rules, setRules] = useState(() =>
    initial.rules.length > 0 ? keyed(initial.rules) : blank(),
  );

  function apply(query: AdvancedQuery) {
    onApply(query);
    close();
  }

  return (
    <Dialog
      title="高级查询"
      width={900}
      footer={
        <>
          {initial.rules.length > 0 && (
            <Button onClick={() => apply({ rules: [], match })}>清除条件</Button>
          )}
          <Button onClick={close}>取消</Button>
          <Button type="primary" onClick={() => apply({ rules, match })}>
            查询
          </Button>
        </>
      }
    >
      <div className={styles.body}>
        <div className={styles.rules}>
          <Radio.Group
            name="match"
            aria-label="匹配方式"
            value={match}
            onChange={(event) => setMatch(event.target.value)}
            options={[
              { value: 'and', label: '满足全部条件' },
              { value: 'or', label: '满足任一条件' },
            ]}
          />
          {rules.map(({ key, ...rule }, place) => (
            <RuleEditor
              key={key}
              base={base}
              name={`条件 ${place + 1}`}
              fields={fields}
              rule={rule}
              onChange={(changed) =>
                setRules(rules.map((each) => (each.key === key ? { ...changed, key } : each)))
              }
              onRemove={() => setRules(rules.filter((each) => each.key !== key))}
            />
          ))}
          <Button
            type="dashed"
            icon={<PlusOutlined aria-hidden />}
            disabled={rules.length >= MOST_RULES}
            onClick={() => setRules([...rules, ...blank()])}
          >
            添加条件
          </Button>
        </div>
        <SavedQueries
          code={base}
          current={{ rules, match }}
          onLoad={(saved) => {
            setRules(keyed(saved.rules));
            setMatch(saved.match);
          }}
        />
      </div>
    </Dialog>
  );
}
