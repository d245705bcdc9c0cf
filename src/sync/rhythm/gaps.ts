import { ascending } from '../../common/lists.js';
import { HOUR_MS } from '../../common/time/clock.js';
import type { Likelihood } from './habits.js';
import type { Release } from './releases.js';

/** A log-logistic guess at the length of the current gap. */
interface Guess {
  gapMs: number;
  /** How far off it may be, as a share of its length. */
  blur: number;
  weight: number;
}

const PAST_GAP_BLUR = 0.08;
/** One broad guess stands for all that the history has not shown. Its long tail is what thins out a hiatus. */
const SURPRISE = { blur: 0.7, weight: 1.5 };
/** In usual gaps. The length of one hiatus says nothing about the next. */
const HIATUS_FROM = 4.5;

/** The middle one of the times between releases. Needs two releases. */
export function usualGapOf(releases: readonly Release[]): number {
  return median(releases.slice(1).map(({ time }, index) => time - (releases[index]?.time ?? time)));
}

/** Learns how the chance of a release rises and falls with the time since the latest one. Needs two releases. */
export function learnGaps(releases: readonly Release[]): Likelihood {
  const pastGaps: Guess[] = [];
  let latest: number | undefined;
  for (const { time, weight } of releases) {
    if (latest !== undefined) pastGaps.push({ gapMs: time - latest, blur: PAST_GAP_BLUR, weight });
    latest = time;
  }
  const usualGapMs = usualGapOf(releases);
  const ordinaryGaps = pastGaps.filter(({ gapMs }) => gapMs < HIATUS_FROM * usualGapMs);
  const guesses = [...ordinaryGaps, { gapMs: usualGapMs, ...SURPRISE }];

  return (time) => {
    const waitedMs = Math.max(time - (latest ?? time), HOUR_MS);
    return usualGapMs * hazardPerMs(guesses, waitedMs);
  };
}

/** The chance that the gap ends now, given that it has lasted this long. */
function hazardPerMs(guesses: readonly Guess[], waitedMs: number): number {
  let endingNow = 0;
  let stillOpen = 0;
  for (const { gapMs, blur, weight } of guesses) {
    const chanceOpen = 1 / (1 + (waitedMs / gapMs) ** (1 / blur));
    endingNow += (weight * chanceOpen * (1 - chanceOpen)) / (blur * waitedMs);
    stillOpen += weight * chanceOpen;
  }
  return endingNow / stillOpen;
}

function median(values: readonly number[]): number {
  return ascending(values)[Math.floor(values.length / 2)] ?? 0;
}
