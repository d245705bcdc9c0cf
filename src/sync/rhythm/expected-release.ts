import { DAY_MS, HOUR_MS } from '../../common/time/clock.js';
import { learnGaps, usualGapOf } from './gaps.js';
import { learnHabits } from './habits.js';
import { hasTimeOfDay, MIN_RELEASES, toReleases } from './releases.js';

const DAYS_AHEAD = 35;
/** A day that is less likely than this is no expectation. */
const LEAST_CHANCE = 0.3;

/** The likeliest time of the next release. It is noon if the source gives only days, and null if no day stands out. */
export function expectedReleaseAt(releaseTimes: readonly number[], now: number): number | null {
  const releases = toReleases(releaseTimes, now);
  const latest = releases.at(-1);
  if (!latest || releases.length < MIN_RELEASES) return null;
  const [byGap, { byDay, byHour }, usualGapMs] = [learnGaps(releases), learnHabits(releases), usualGapOf(releases)];
  let stillToCome = 1;
  let best = { chance: LEAST_CHANCE, time: null as number | null };
  for (let day = now - (now % DAY_MS); day < now + DAYS_AHEAD * DAY_MS && stillToCome > best.chance; day += DAY_MS) {
    const before = stillToCome;
    let peak = { chance: 0, time: day };
    for (let time = Math.max(day, now - (now % HOUR_MS)); time < day + DAY_MS; time += HOUR_MS) {
      const chance = stillToCome * (1 - Math.exp((-byGap(time) * byDay(time) * byHour(time) * HOUR_MS) / usualGapMs));
      stillToCome -= chance;
      if (chance > peak.chance) peak = { chance, time };
    }
    // The middle of the hour, which is never taken for a day without a time.
    const time = hasTimeOfDay(latest) ? peak.time + HOUR_MS / 2 : day + DAY_MS / 2;
    if (before - stillToCome > best.chance) best = { chance: before - stillToCome, time };
  }
  return best.time;
}
