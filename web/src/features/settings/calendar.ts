import type { Dayjs } from 'dayjs';
import { DATE_FORMAT } from '../../ui/format';
import type { WorkCalendar } from './api';

const isWeekend = (day: Dayjs) => day.day() === 0 || day.day() === 6;

export function isWorkday({ holidays, workdays }: WorkCalendar, day: Dayjs): boolean {
  const date = day.format(DATE_FORMAT);
  return workdays.includes(date) || (!isWeekend(day) && !holidays.includes(date));
}

/** Turns a working day into a day off, or the reverse, and lists it only if that is unusual. */
export function toggled(calendar: WorkCalendar, day: Dayjs): WorkCalendar {
  const date = day.format(DATE_FORMAT);
  const works = !isWorkday(calendar, day);
  const listed = (days: string[], has: boolean) =>
    [...days.filter((other) => other !== date), ...(has ? [date] : [])].sort();
  return {
    holidays: listed(calendar.holidays, !works && !isWeekend(day)),
    workdays: listed(calendar.workdays, works && isWeekend(day)),
  };
}
