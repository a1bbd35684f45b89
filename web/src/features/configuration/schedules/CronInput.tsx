import { DownOutlined } from '@ant-design/icons';
import { useQuery } from '@tanstack/react-query';
import { Button, Input, Space } from 'antd';
import dayjs from 'dayjs';
import type { ControlProps } from '../../../resource/extensions';
import { PopupMenu } from '../../../ui/PopupMenu';
import { useDebounced } from '../../../ui/useDebounced';
import styles from '../Configuration.module.css';
import { Outlook } from '../Outlook';
import { nextRunsQuery } from './api';

const USUAL = [
  { key: '0 0 * * * ?', label: '每小时整点' },
  { key: '0 0 8 * * ?', label: '每天 8:00' },
  { key: '0 30 17 ? * MON-FRI', label: '周一至周五 17:30' },
  { key: '0 0 8 ? * MON', label: '每周一 8:00' },
  { key: '0 0 8 1 * ?', label: '每月 1 日 8:00' },
  { key: '0 0 16 L * ?', label: '每月最后一天 16:00' },
];

/** A Quartz expression, with the times that it gives shown as it is typed. */
export function CronInput({ value, onChange, ...rest }: ControlProps) {
  const text = String(value ?? '');
  const runs = useQuery(nextRunsQuery(useDebounced(text.trim())));
  return (
    <>
      <Space.Compact block>
        <Input
          {...rest}
          className={styles.code}
          placeholder="秒 分 时 日 月 周，如 0 0 8 * * ?"
          autoComplete="off"
          value={text}
          onChange={(event) => onChange?.(event.target.value)}
        />
        <PopupMenu placement="bottomRight" items={USUAL} onPick={onChange}>
          <Button icon={<DownOutlined aria-hidden />} iconPlacement="end">
            常用
          </Button>
        </PopupMenu>
      </Space.Compact>
      <Outlook query={runs}>
        {(times) => (
          <>
            接下来的执行时间（北京时间）
            <ol>
              {times.map((time) => (
                <li key={time}>
                  {time} 周{'日一二三四五六'[dayjs(time).day()]}
                </li>
              ))}
            </ol>
          </>
        )}
      </Outlook>
    </>
  );
}
