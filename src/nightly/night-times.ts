import { CronTime } from 'cron';

/** When a cron expression next comes round. A time that a change of daylight saving repeats counts once. */
export function nextNightAt(expression: string, timeZone: string, afterMs: number): number {
  const cron = new CronTime(expression, timeZone);
  const wallClock = (ms: number): string => new Date(ms).toLocaleString('sv', { timeZone });
  const following = (ms: number): number => cron.getNextDateFrom(new Date(ms), timeZone).toMillis();
  let next = following(afterMs);
  while (wallClock(next) <= wallClock(afterMs)) next = following(next);
  return next;
}
