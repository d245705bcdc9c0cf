import { counted } from '../common/text/text.js';
import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS } from '../common/time/clock.js';

export function describeSpan(ms: number): string {
  if (ms < SECOND_MS) return 'under a second';
  const units = [
    [DAY_MS, 'day'],
    [HOUR_MS, 'hour'],
    [MINUTE_MS, 'minute'],
  ] as const;
  const [size, unit] = units.find(([length]) => ms >= 2 * length) ?? [SECOND_MS, 'second'];
  return counted(Math.round(ms / size), unit);
}
