import { LeftOutlined, RightOutlined } from '@ant-design/icons';
import { Button, Flex, Typography } from 'antd';
import dayjs, { type Dayjs } from 'dayjs';
import { useState } from 'react';
import { useCan } from '../../api/auth';
import { useCommand } from '../../api/useCommand';
import { DATE_FORMAT } from '../../ui/format';
import { IconButton } from '../../ui/IconButton';
import { BASE, settingsApi, type WorkCalendar } from './api';
import styles from './Business.module.css';
import { isWorkday, toggled } from './calendar';

const range = (length: number) => Array.from({ length }, (_, index) => index);

/** A whole year at once, because holidays are announced a year at a time. */
export function CalendarEditor({ stored }: { stored: WorkCalendar }) {
  const [year, setYear] = useState(dayjs().year());
  const [draft, setDraft] = useState<WorkCalendar>();
  const mayEdit = useCan(`${BASE}:calendar`);
  const save = useCommand(settingsApi.saveCalendar, { refreshes: [BASE], success: '已保存' });
  const calendar = draft ?? stored;
  const countOf = (days: string[]) => days.filter((day) => day.startsWith(`${year}-`)).length;

  return (
    <>
      <Flex align="center" gap={8} wrap>
        <IconButton label="上一年" icon={<LeftOutlined />} onClick={() => setYear(year - 1)} />
        <strong>{year} 年</strong>
        <IconButton label="下一年" icon={<RightOutlined />} onClick={() => setYear(year + 1)} />
        <Typography.Text type="secondary">
          工作日放假 {countOf(calendar.holidays)} 天，周末调休上班 {countOf(calendar.workdays)} 天。
          {mayEdit && '点一下日期，在上班和休息之间切换。'}
        </Typography.Text>
      </Flex>
      <div className={styles.year}>
        {range(12).map((month) => (
          <Month
            key={month}
            first={dayjs(new Date(year, month))}
            calendar={calendar}
            onToggle={mayEdit ? (day) => setDraft(toggled(calendar, day)) : undefined}
          />
        ))}
      </div>
      {mayEdit && (
        <div className={styles.footer}>
          <Button
            type="primary"
            disabled={JSON.stringify(calendar) === JSON.stringify(stored)}
            loading={save.isPending}
            onClick={() => save.mutate(calendar)}
          >
            保存日历
          </Button>
        </div>
      )}
    </>
  );
}

interface MonthProps {
  first: Dayjs;
  calendar: WorkCalendar;
  onToggle?: (day: Dayjs) => void;
}

function Month({ first, calendar, onToggle }: MonthProps) {
  return (
    <section className={styles.month}>
      <h2>{first.month() + 1} 月</h2>
      {[...'一二三四五六日'].map((name) => (
        <span key={name}>{name}</span>
      ))}
      {range(first.daysInMonth()).map((offset) => {
        const day = first.add(offset, 'day');
        const date = day.format(DATE_FORMAT);
        const works = isWorkday(calendar, day);
        const isListed = calendar.holidays.includes(date) || calendar.workdays.includes(date);
        return (
          <button
            key={date}
            type="button"
            aria-label={`${date} ${works ? '上班' : '休息'}`}
            data-works={works}
            data-mark={isListed ? (works ? '班' : '休') : undefined}
            style={{ gridColumn: day.day() || 7 }}
            disabled={!onToggle}
            onClick={() => onToggle?.(day)}
          >
            {day.date()}
          </button>
        );
      })}
    </section>
  );
}
