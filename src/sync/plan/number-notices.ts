// What is said of a chapter that the library has under another number than its entry would now get.
import type { Notice } from '../../model/notice.js';
import { describeEntry, type Entry } from './entries.js';
import type { KnownEntries } from './known-entries.js';
import type { Displaced } from './pinning.js';

export function noticeOfMisnumbered(
  entry: Entry,
  number: number,
  inLibrary: ReadonlyMap<number, string>,
  finding: string,
): Notice {
  const remedy = `Remove chapter ${number} ("${inLibrary.get(number) ?? ''}") from the library, and each is fetched under its own number.`;
  return {
    kind: 'misnumbered',
    message: `${describeEntry(entry)} is in the library as chapter ${number}, but ${finding}. ${remedy}`,
    chapter_url: entry.url,
  };
}

/** `hasRival` says whether another entry is kept out of the library by the number that this one has there. */
export function noticeOfShifted(
  { entry, known, wanted }: Displaced,
  inLibrary: ReadonlyMap<number, string>,
  hasRival: (entry: Entry, number: number) => boolean,
): Notice {
  const given = known.record.number;
  if (hasRival(entry, given)) {
    return { ...noticeOfMisnumbered(entry, given, inLibrary, 'another entry now has that number'), kind: 'renumbered' };
  }
  const now = wanted === null ? 'now has no number' : `is now listed as ${entry.listed ?? wanted}`;
  return {
    kind: 'renumbered',
    message: `${describeEntry(entry)} was published as chapter ${given}, and ${now}.`,
    chapter_url: entry.url,
  };
}

export function noticeOfUndone({ entry, known }: Displaced): Notice {
  const message = `${describeEntry(entry)} has no chapter number, and is in the library as chapter ${known.record.number}.`;
  return { kind: 'unnumbered', message, chapter_url: entry.url };
}

/** An override has had the entry published anew, and its old copy is still there. */
export function noticesOfOldCopies(
  entry: Entry,
  known: KnownEntries,
  inLibrary: ReadonlyMap<number, string>,
): Notice[] {
  return known
    .of(entry)
    .filter(
      ({ record: { number, bindings } }) =>
        number !== entry.number && inLibrary.has(number) && bindings.every(({ url }) => url === entry.url),
    )
    .map(({ record }) => noticeOfMisnumbered(entry, record.number, inLibrary, `is now chapter ${entry.number ?? ''}`));
}
