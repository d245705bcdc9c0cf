import { ascending, distinct } from '../../common/lists.js';
import { toIso } from '../../common/time/clock.js';
import { domainOf } from '../../common/urls.js';
import type { ChapterPlan } from '../plan/plan.js';
import { expectedReleaseAt } from '../rhythm/expected-release.js';
import { RELEASES_CONSIDERED } from '../rhythm/releases.js';
import type { ScanOutcome } from '../scans/scan-subject.js';
import type { Series } from '../store/series.entity.js';

// What a scan's outcome says about the series as a whole.

export function grownSources({ report, sightings }: ScanOutcome): string[] {
  return Object.entries(sightings.entryCounts).flatMap(([url, count]) =>
    count > (report.entryCounts[url] ?? Infinity) ? [url] : [],
  );
}

/** Those whose list has grown by a chapter that can be had, and is higher than any before. */
export function domainsWithRelease(outcome: ScanOutcome): string[] {
  const { plan, records } = outcome;
  const highest = records.findLast(({ listedUrl }) => listedUrl !== null)?.number ?? Infinity;

  const sources = plan.chapters
    .flatMap(({ number, candidates }) => (number > highest ? candidates : []))
    .map(({ seriesUrl }) => seriesUrl);
  return distinct(
    grownSources(outcome)
      .filter((url) => sources.includes(url))
      .map(domainOf),
  );
}

export function countsOf({ chapters, inLibrary, isComplete }: ChapterPlan, series: Series): Partial<Series> {
  const last = [...inLibrary.keys()].reduce((highest, number) => Math.max(highest, number), -1);
  const library = { backendChapterCount: inLibrary.size, backendLastChapter: last < 0 ? null : last };
  // With a source missing, a lower count says nothing about the series.
  if (!isComplete && chapters.length < series.sourceChapterCount) return library;
  return { ...library, sourceChapterCount: chapters.length, sourceLastChapter: chapters.at(-1)?.number ?? null };
}

/** Undefined if there is no reason to work it out again. */
export function expectedAfter(
  { plan, details, isRoutine }: ScanOutcome,
  series: Series,
  now: number,
): string | null | undefined {
  if (isRoutine && plan.chapters.length === series.sourceChapterCount) return undefined;
  if ((details?.status ?? series.publicationStatus) === 'completed') return null;
  const times = ascending(plan.chapters.flatMap(({ releasedAt }) => (releasedAt ? Date.parse(releasedAt) : [])));
  const expected = expectedReleaseAt(times.slice(-RELEASES_CONSIDERED), now);
  return expected === null ? null : toIso(expected);
}
