import { Tag, Typography } from 'antd';
import dayjs from 'dayjs';
import type { ReactNode } from 'react';
import { useCan } from '../../api/auth';
import type { MachineLife } from '../../api/machineSearch';
import { Reference } from '../../resource/fields/Reference';
import styles from './Search.module.css';

/** The machine as it is now. */
export function Summary({ machine, terminal, today, events }: MachineLife) {
  const text = (name: string) => (machine[name] == null ? undefined : String(machine[name]));
  const link = (name: string, href: string | false) =>
    text(name) && (
      <Reference href={href || null} value={machine[name]}>
        {text(`${name}_dictText`)}
      </Reference>
    );
  const warranty = (name: string) =>
    text(name) && <Warranty ends={String(text(name))} today={today} />;
  const status = text('status_dictText');
  const lines: [string, ReactNode][] = [
    ['机型', `${text('modelCode_dictText')} ${text('modelCode')}`],
    ['仓库', text('warehouseId_dictText')],
    ['经销商', link('dealerId', useCan('dealer:view') && '/dealer/list?open=')],
    ['终端', link('terminalId', useCan('terminal:view') && '/terminal/list?open=')],
    ['地址', terminal?.address],
    ['电话', terminal && <a href={`tel:${terminal.phone}`}>{terminal.phone}</a>],
    ['整机保修', warranty('warrantyEndsOn') ?? (terminal && '无保修')],
    ['关键件保修', warranty('keyPartsEndOn')],
    ['出厂日期', text('builtOn')],
    ['IMEI', text('imei')],
    ['ICCID', text('iccid')],
    ['固件版本', text('firmware')],
    ['最后在线', text('lastSeenAt')],
    ['备注', text('remark')],
  ];

  return (
    <section className={styles.summary} aria-label="机器概况">
      <Typography.Title level={2} copyable={{ text: text('sn') }}>
        {text('sn')}
      </Typography.Title>
      <Tag color={events.find(({ state }) => state?.text === status)?.state?.color ?? undefined}>
        {status}
      </Tag>
      <dl>
        {lines
          .filter(([, value]) => value)
          .map(([label, value]) => (
            <div key={label} className={styles.line}>
              <dt>{label}</dt>
              <dd>{value}</dd>
            </div>
          ))}
      </dl>
    </section>
  );
}

function Warranty({ ends, today }: { ends: string; today: string }) {
  // The last day is covered too.
  const left = dayjs(ends).diff(today, 'day') + 1;
  return (
    <>
      至 {ends}{' '}
      <Tag color={left > 30 ? 'green' : left > 0 ? 'orange' : 'default'}>
        {left > 0 ? `还有 ${left} 天` : '已过保'}
      </Tag>
    </>
  );
}
