import { groupBy, lowest } from '../common/lists.js';
import { describeSpan } from './describe-span.js';

export interface Wait {
  ms: number;
  /** Completes "It waited 5 minutes". */
  cause: string;
}

/** What a chapter's way comes to. Times are in milliseconds since 1970. */
export interface Course {
  number: number;
  releasedAt: number | null;
  isReleaseVague: boolean;
  foundAt: number | null;
  /** When it first arrived. */
  publishedAt: number | null;
  waits: readonly Wait[];
  /** It had arrived before, and was asked for again. */
  isRepeat: boolean;
  isUnderWay: boolean;
  isInLibrary: boolean;
  now: number;
}

/** The whole way in one sentence. */
export function summarise(course: Course): string {
  const { number, releasedAt, isReleaseVague, foundAt, publishedAt, waits, now } = course;
  const { isRepeat, isUnderWay, isInLibrary } = course;
  if (foundAt === null) {
    if (publishedAt !== null) return `Chapter ${number} was published, and no record of its waits has been kept.`;
    return `Chapter ${number} ${isInLibrary ? 'was in the library already' : 'has not been asked for'}.`;
  }
  const found =
    releasedAt === null || releasedAt > foundAt
      ? 'at an unknown time after its release'
      : `${isReleaseVague ? 'about ' : ''}${describeSpan(foundAt - releasedAt)} after its release`;
  const since =
    publishedAt !== null
      ? `was published ${describeSpan(publishedAt - foundAt)} later`
      : isUnderWay
        ? `has not arrived in the ${describeSpan(now - foundAt)} since`
        : isInLibrary && !isRepeat
          ? 'came into the library in another way'
          : 'is no longer asked for';
  const totals = [...groupBy(waits, ({ cause }) => cause)].map(([cause, waits]) => ({
    cause,
    ms: waits.reduce((sum, { ms }) => sum + ms, 0),
  }));
  const longest = lowest(totals, ({ ms }) => [-ms]);
  const waited = longest ? `; its longest wait was ${describeSpan(longest.ms)}, ${longest.cause}` : ', with no wait';
  return `Chapter ${number} was ${isRepeat ? 'asked for again' : `discovered ${found}`} and ${since}${waited}.`;
}
