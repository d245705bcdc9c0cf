import { hasPlaceholderLabel } from '../../chapter-numbers/placeholder-labels.js';
import { groupBy, lowest } from '../../common/lists.js';
import type { ChapterRecord, NewerVersion } from '../store/chapter-record.entity.js';
import { preferenceOf } from './choose-entry.js';
import { type Entry, groupsOf } from './entries.js';
import { bindingsOf, type KnownEntries } from './known-entries.js';

/** One number of the library, with the entries that could be fetched for it. */
export interface Holding {
  record: ChapterRecord;
  entries: readonly Entry[];
}

/** For each number, the entry that is a newer version of the library's chapter, if there is one. */
export function findNewerVersions(
  holdings: readonly Holding[],
  known: KnownEntries,
  preferredGroups: readonly string[],
): Map<number, NewerVersion> {
  const isKnown = (entry: Entry): boolean => known.of(entry).length > 0;
  const reuploads = holdings.flatMap((holding) => {
    const entry = reuploadIn(holding, isKnown);
    return entry ? [{ number: holding.record.number, entry }] : [];
  });
  const stillListed = groupBy(
    holdings.flatMap(({ entries }) => entries.filter(isKnown)),
    ({ seriesUrl }) => seriesUrl,
  );
  const newer = new Map<number, NewerVersion>();
  for (const [seriesUrl, ofSource] of groupBy(reuploads, ({ entry }) => entry.seriesUrl)) {
    // Where most addresses have changed, the site has changed its scheme, and not its chapters.
    if (ofSource.length > (stillListed.get(seriesUrl)?.length ?? 0)) continue;
    for (const { number, entry } of ofSource) newer.set(number, { url: entry.url, isPreferred: false });
  }

  for (const { record, entries } of holdings) {
    const groups = groupsOfCopy(record);
    const best = lowest(entries, (entry) => [preferenceOf(entry, preferredGroups)]);
    if (best && groups && preferenceOf(best, preferredGroups) < preferenceOf({ groups }, preferredGroups)) {
      newer.set(record.number, { url: best.url, isPreferred: true });
    } else if (
      record.newer &&
      !record.newer.isPreferred &&
      !newer.has(record.number) &&
      entries.some(({ url }) => url === record.newer?.url)
    ) {
      newer.set(record.number, record.newer);
    }
  }
  return newer;
}

/** A new entry from a source that no longer lists the one behind the library's copy, or has only its raw; or a raw's own, finished. */
function reuploadIn({ record, entries }: Holding, isKnown: (entry: Entry) => boolean): Entry | undefined {
  const finished = entries.find((entry) => entry.url === record.publishedUrl && !hasPlaceholderLabel(entry));
  if (finished && hasPlaceholderLabel(record)) return finished;
  const fresh = entries.filter((entry) => !isKnown(entry));
  if (fresh.length === 0) return undefined;
  const groups = groupsOfCopy(record);
  const isBehindCopy = (entry: Entry): boolean =>
    isKnown(entry) && !hasPlaceholderLabel(entry) && (!groups || groupsOf(entry) === groupsOf({ groups }));
  const bindings = bindingsOf(record);
  const published = bindings.filter(({ url }) => url === record.publishedUrl);
  const sources = (published.length > 0 ? published : bindings).map(({ seriesUrl }) => seriesUrl);
  return fresh.find(
    ({ seriesUrl }) =>
      sources.includes(seriesUrl) && !entries.some((one) => one.seriesUrl === seriesUrl && isBehindCopy(one)),
  );
}

/** Known only of what we published. */
function groupsOfCopy({ groups, candidates, publishedUrl }: ChapterRecord): string[] | undefined {
  return groups ?? candidates.find(({ url }) => url === publishedUrl)?.groups;
}
