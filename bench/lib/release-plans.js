// Seeded series that release by different plans, in simulated time.
import { Random } from '../harness/random.js';

export const HOUR = 3_600_000;
const DAY = 24 * HOUR;
const WEEK = 7 * DAY;

const FIRST_RELEASE = Date.UTC(2021, 0, 1);
/** Each series is registered up to this long after it began, so some start with next to no history. */
const LONGEST_PAST = 365 * DAY;
export const WATCHED = 730 * DAY;
const LAST_RELEASE = FIRST_RELEASE + LONGEST_PAST + WATCHED;

/** Each gives the times at which a series' chapters are planned. */
export const KINDS = {
  weekly: (random) => everyFewDays(random, 7, 0.1),
  fortnightly: (random) => everyFewDays(random, 14, 0.07),
  monthly,
  'irregular, usual hour': (random) => atOneHour(random, irregular(random)),
  'irregular, any hour': irregular,
  paused,
  daily: (random) => everyFewDays(random, 1, 0.1),
};

function everyFewDays(random, days, skipChance) {
  const times = [];
  for (let time = FIRST_RELEASE + random.between(0, WEEK); time < LAST_RELEASE; time += days * DAY) {
    const movesToNewSlot = random.chance(0.01);
    if (movesToNewSlot) time += random.between(0, WEEK);
    if (!random.chance(skipChance)) times.push(time);
  }
  return times;
}

/** Half keep a date, brought forward to Friday on a weekend. The others keep a weekday, such as the second Tuesday. */
function monthly(random) {
  const keepsDate = random.chance(0.5);
  const offset = random.between(0, 22 * DAY);
  const weekday = Math.floor(random.between(0, 7));
  const times = [];
  for (let month = 0; month < 36; month++) {
    const time = Date.UTC(2021, month, 1) + offset;
    const day = new Date(time).getUTCDay();
    const daysPastFriday = { 6: 1, 0: 2 }[day] ?? 0;
    const movedByDays = keepsDate ? -daysPastFriday : (weekday - day + 7) % 7;
    if (!random.chance(0.07)) times.push(time + movedByDays * DAY);
  }
  return times;
}

/** Gaps of 5 to 20 days on average, each with a spread of 70% (a gamma distribution of shape 2). */
function irregular(random) {
  const halfGap = random.between(5 * DAY, 20 * DAY) / 2;
  const times = [];
  for (
    let time = FIRST_RELEASE;
    time < LAST_RELEASE;
    time += random.exponential(halfGap) + random.exponential(halfGap)
  ) {
    times.push(time);
  }
  return times;
}

function atOneHour(random, times) {
  const usualTime = random.between(0, DAY);
  return times.map((time) => startOfDay(time) + usualTime + random.between(-2 * HOUR, 2 * HOUR));
}

/** Weekly runs of 10 to 40 weeks, with pauses of 8 to 52. Half the pauses end on a new day and hour. */
function paused(random) {
  const times = [];
  let time = FIRST_RELEASE + random.between(0, WEEK);
  while (time < LAST_RELEASE) {
    for (let weeksLeft = random.between(10, 40); weeksLeft > 0; weeksLeft--) {
      if (!random.chance(0.1)) times.push(time);
      time += WEEK;
    }
    time += Math.round(random.between(8, 52)) * WEEK;
    if (random.chance(0.5)) time += random.between(0, WEEK);
  }
  return times;
}

/** Makes a plan real: every release is a little late, some by days, and a few bring extra chapters. */
function releasesOf(random, plannedTimes) {
  const usualLateness = random.between(0.1 * HOUR, 3 * HOUR);
  const releases = [];
  for (const planned of plannedTimes) {
    const setback = random.chance(0.12) ? random.exponential(1.5 * DAY) : 0;
    const time = Math.round(planned + random.exponential(usualLateness) + setback);
    releases.push({ time, chapters: random.chance(0.05) ? 3 : 1 });
    const hasUnplannedExtra = random.chance(0.02);
    if (hasUnplannedExtra) releases.push({ time: Math.round(time + random.between(0, WEEK)), chapters: 1 });
  }
  return releases.sort((a, b) => a.time - b.time);
}

export function makeSeries(kind, seed, isDayOnly) {
  const random = new Random(seed);
  const releases = releasesOf(random, KINDS[kind](random));
  const registeredAt = Math.round(FIRST_RELEASE + random.between(0, LONGEST_PAST));
  // A site gives the day in its own time zone, which the worker does not know.
  const zone = [0, 0, -5, 1, 7, 9][Math.floor(random.between(0, 6))] * HOUR;
  const dateShown = (time) => (isDayOnly ? startOfDay(time + zone) + DAY / 2 : time);
  return { seed, releases, registeredAt, dateShown };
}

function startOfDay(time) {
  return time - (time % DAY);
}
