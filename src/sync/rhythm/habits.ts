import { DAY_MS, HOUR_MS } from '../../common/time/clock.js';
import { hasTimeOfDay, type Release } from './releases.js';

/** How many times likelier than average a release is at some time. */
export type Likelihood = (time: number) => number;

/** A stretch of the calendar that repeats, cut into slots. */
interface Cycle {
  slots: number;
  slotOf(time: number): number;
  /** The shares of a release that count for the slots around its own. Late is commoner than early. */
  spread: [offset: number, share: number][];
}

const HOURS_OF_DAY: Cycle = {
  slots: 24,
  slotOf: (time) => Math.floor(time / HOUR_MS) % 24,
  spread: [
    [-1, 0.1],
    [0, 0.45],
    [1, 0.3],
    [2, 0.15],
  ],
};
const DAY_SPREAD: Cycle['spread'] = [
  [-1, 0.05],
  [0, 0.85],
  [1, 0.1],
];
const DAYS_OF_WEEK: Cycle = { slots: 7, slotOf: (time) => Math.floor(time / DAY_MS) % 7, spread: DAY_SPREAD };
const DAYS_OF_MONTH: Cycle = { slots: 31, slotOf: (time) => new Date(time).getUTCDate() - 1, spread: DAY_SPREAD };

/** The weight spread evenly over a cycle, so that no slot is ever ruled out. */
const DOUBT = 1;

/** Learns the hours, and the days of the week or month, on which a series tends to come out. */
export function learnHabits(releases: readonly Release[]): { byDay: Likelihood; byHour: Likelihood } {
  const keepsToMonth = regularity(releases, DAYS_OF_MONTH) > regularity(releases, DAYS_OF_WEEK);
  const byDay = learnHabit(releases, keepsToMonth ? DAYS_OF_MONTH : DAYS_OF_WEEK);
  const byHour = learnHabit(releases.filter(hasTimeOfDay), HOURS_OF_DAY);
  return { byDay, byHour };
}

function learnHabit(releases: readonly Release[], cycle: Cycle): Likelihood {
  const weights = new Array<number>(cycle.slots).fill(DOUBT / cycle.slots);
  let totalWeight = DOUBT;
  for (const { time, weight } of releases) {
    const ownSlot = cycle.slotOf(time);
    for (const [offset, share] of cycle.spread) {
      const slot = (ownSlot + offset + cycle.slots) % cycle.slots;
      weights[slot] = (weights[slot] ?? 0) + weight * share;
    }
    totalWeight += weight;
  }
  const averageWeight = totalWeight / cycle.slots;
  return (time) => (weights[cycle.slotOf(time)] ?? 0) / averageWeight;
}

/** Grows with how much more often than by chance two releases share a slot. */
function regularity(releases: readonly Release[], cycle: Cycle): number {
  const earlierWeights = new Map<number, number>();
  let shared = 0;
  for (const { time, weight } of releases) {
    const slot = cycle.slotOf(time);
    const earlierWeight = earlierWeights.get(slot) ?? 0;
    shared += weight * earlierWeight;
    earlierWeights.set(slot, earlierWeight + weight);
  }
  return shared * cycle.slots;
}
