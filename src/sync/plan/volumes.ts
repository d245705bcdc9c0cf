import { isInRanges } from '../../chapter-numbers/ranges.js';
import { groupBy } from '../../common/lists.js';
import type { LibraryVolume } from '../../library/library.js';
import type { Notice } from '../../model/notice.js';
import type { ChapterRecord } from '../store/chapter-record.entity.js';
import { type Entry, isNumbered, type NumberedEntry } from './entries.js';

export interface VolumePlan {
  /** The library's id of the volume that holds each number. */
  holders: Map<number, string>;
  notices: Notice[];
}

/**
 * Which of the listed chapters the library has in volumes: those that a volume names, or else that a source puts in it.
 * `remembered` stands in for a source that did not answer.
 */
export function planVolumes(
  volumes: readonly LibraryVolume[],
  entries: readonly Entry[],
  remembered: readonly ChapterRecord[],
): VolumePlan {
  if (volumes.length === 0) return { holders: new Map(), notices: [] };
  const unnamed = volumes.filter(({ chapters }) => chapters.length === 0);
  const holders = new Map<number, string>();
  for (const { number, libraryId } of remembered) {
    if (libraryId !== null && unnamed.some(({ id }) => id === libraryId)) holders.set(number, libraryId);
  }
  const explained = new Set(holders.values());
  const countsByVolume = restartsEachVolume(entries);

  for (const [number, ofNumber] of groupBy(entries.filter(isNumbered), (entry) => entry.number)) {
    const stated = statedVolumes(ofNumber);
    const bySource = unnamed.filter((one) => stated.length > 0 && stated.every((at) => isInRanges(at, one.volumes)));
    const holder = volumes.find((one) => names(one, ofNumber, countsByVolume)) ?? bySource[0];
    if (holder) holders.set(number, holder.id);
    for (const { id } of bySource) explained.add(id);
  }
  return { holders, notices: unnamed.filter(({ id }) => !explained.has(id)).map(noticeOfUnknownContents) };
}

/** Where each volume counts from 1, "v02 c001-008" does not mean the series' first eight. */
function names(
  { chapters, volumes }: LibraryVolume,
  entries: readonly NumberedEntry[],
  countsByVolume: boolean,
): boolean {
  return entries.some(({ number, listed, volumeNumber }) =>
    countsByVolume && volumes.length > 0
      ? isInRanges(volumeNumber ?? NaN, volumes) && [number, listed ?? NaN].some((one) => isInRanges(one, chapters))
      : isInRanges(number, chapters),
  );
}

function restartsEachVolume(entries: readonly Entry[]): boolean {
  const ofFirstChapters = entries.flatMap(({ listed, volumeNumber }) => (listed === 1 ? (volumeNumber ?? []) : []));
  return new Set(ofFirstChapters).size > 1;
}

/** Sources may follow different editions, so only the first that states a volume is heard. */
function statedVolumes(entries: readonly Entry[]): number[] {
  const source = entries.find(({ volumeNumber }) => volumeNumber !== null)?.seriesUrl;
  return entries.flatMap(({ seriesUrl, volumeNumber }) => (seriesUrl === source ? (volumeNumber ?? []) : []));
}

function noticeOfUnknownContents({ id }: LibraryVolume): Notice {
  const remedy = 'Put them in its name, as in "c001-008", or in ignored_chapters, or they are fetched again.';
  return { kind: 'volume_file', message: `"${id}" holds several chapters, and no source says which. ${remedy}` };
}
