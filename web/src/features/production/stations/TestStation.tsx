import { Typography } from 'antd';
import { resourceApi } from '../../../api/resource';
import { useCommand } from '../../../api/useCommand';
import { productionApi, TESTS, type TestPlan } from '../api';
import { isWithin, READINGS } from '../readings';
import styles from './Station.module.css';
import { StationDialog } from './StationDialog';
import { useStation } from './useStation';

interface Test {
  plan: TestPlan;
  /** Those entered so far, in the order of `READINGS`. */
  values: number[];
}

/** Short enough that a number scanned by mistake is not taken for one. */
const MEASUREMENT = /^(\d{1,6}|\d{0,6}\.\d+)$/;
const WITHSTAND = new Map([
  ['1', 'pass'],
  ['0', 'fail'],
]);

function promptFor({ values }: Test): string {
  const next = READINGS[values.length];
  return next ? `输入${next.label}（${next.unit}）` : '输入耐压结果：1 合格，0 不合格';
}

export function TestStation() {
  const add = useCommand(resourceApi(TESTS).add, { refreshes: [TESTS], inlineErrors: true });
  const station = useStation<Test>(async (entry, test) => {
    if (!test) return { work: { plan: await productionApi.testPlan(entry), values: [] } };
    const { plan, values } = test;
    if (values.length < READINGS.length) {
      // A Chinese keyboard types the point as a full stop.
      const number = entry.replace('。', '.');
      if (!MEASUREMENT.test(number)) return { mistake: `「${entry}」不是有效的读数` };
      return { work: { plan, values: [...values, Number(number)] } };
    }
    const withstand = WITHSTAND.get(entry);
    if (!withstand) return { mistake: '耐压结果请输入 1 或 0' };
    const readings = Object.fromEntries(READINGS.map(({ name }, place) => [name, values[place]]));
    const { passed, faults } = await add.mutateAsync({ sn: plan.sn, ...readings, withstand });
    return {
      done: { ok: passed === true, text: `${plan.sn} ${passed ? '合格' : `不合格：${faults}`}` },
    };
  });

  return (
    <StationDialog title="电检工位" station={station} prompt={promptFor}>
      {({ plan, values }) => (
        <table className={styles.bench}>
          <caption>
            <strong>{plan.sn}</strong>
            {plan.tested > 0 ? `复测，第 ${plan.tested + 1} 次` : '首次测试'}
          </caption>
          <tbody>
            {READINGS.map((reading, place) => {
              const [value, limit] = [values[place], plan.limits[reading.name]];
              const isFine = value !== undefined && isWithin(reading, value, limit);
              return (
                <tr key={reading.name} aria-current={place === values.length}>
                  <th>{reading.label}</th>
                  <td>
                    {reading.bound} {limit} {reading.unit}
                  </td>
                  <td>
                    {value !== undefined && (
                      <Typography.Text strong type={isFine ? undefined : 'danger'}>
                        {value} {reading.unit} {!isFine && '超限'}
                      </Typography.Text>
                    )}
                  </td>
                </tr>
              );
            })}
            <tr aria-current={values.length === READINGS.length}>
              <th>耐压</th>
              <td colSpan={2}>输入后即保存</td>
            </tr>
          </tbody>
        </table>
      )}
    </StationDialog>
  );
}
