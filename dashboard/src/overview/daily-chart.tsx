import { useState } from 'react';
import type { DayCount } from '../api/schema';
import { formatNumber } from '../format';
import { Card } from '../ui/layout';
import { axisTop, YAxis } from './axis';

const WEEK = 7;
const DAY = new Intl.DateTimeFormat('en', { month: 'short', day: 'numeric', timeZone: 'UTC' });
const nameOf = ({ day }: DayCount): string => DAY.format(new Date(day));

/** A young library gets a week, rather than a month that is mostly empty. */
function worthShowing(days: DayCount[]): DayCount[] {
  const isYoung = days.slice(0, -WEEK).every(({ published, failed }) => published + failed === 0);
  return isYoung ? days.slice(-WEEK) : days;
}

export function DailyChart({ month }: { month: DayCount[] }) {
  const days = worthShowing(month);
  const [pointedAt, point] = useState<string>();
  const pointed = days.find(({ day }) => day === pointedAt);
  const top = axisTop(Math.max(1, ...days.map(({ published, failed }) => published + failed)));
  const sum = (field: 'published' | 'failed'): string =>
    formatNumber((pointed ? [pointed] : days).reduce((total, day) => total + day[field], 0));
  const bar = (kind: string, value: number) =>
    value > 0 && <span className={kind} style={{ height: `${(value / top) * 100}%` }} />;
  const labelEvery = days.length > WEEK ? WEEK : 2;

  return (
    <Card title="Chapters per day">
      <p className="legend">
        <span>
          <span className="swatch published" /> Published <strong>{sum('published')}</strong>
        </span>
        <span>
          <span className="swatch failed" /> Failed <strong>{sum('failed')}</strong>
        </span>
        <span className="muted">{pointed ? `on ${nameOf(pointed)}` : `in ${days.length} days, by UTC`}</span>
      </p>
      <div className="chart">
        <YAxis top={top} />
        <ol onPointerLeave={({ pointerType }) => pointerType === 'mouse' && point(undefined)}>
          {days.map((day) => (
            <li
              key={day.day}
              aria-label={`${nameOf(day)}: ${day.published} published, ${day.failed} failed`}
              onPointerEnter={() => point(day.day)}
            >
              {bar('failed', day.failed)}
              {bar('published', day.published)}
            </li>
          ))}
        </ol>
        <div className="x-axis" aria-hidden>
          {days.map((day, index) => (
            <span key={day.day}>{(days.length - 1 - index) % labelEvery === 0 && nameOf(day)}</span>
          ))}
        </div>
      </div>
    </Card>
  );
}
