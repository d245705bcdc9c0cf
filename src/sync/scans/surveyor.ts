import { Injectable } from '@nestjs/common';
import { inSteps } from '../../common/in-steps.js';
import { distinct, groupBy } from '../../common/lists.js';
import { isSameJson } from '../../common/same-json.js';
import { messageOf } from '../../common/text/text.js';
import { Clock } from '../../common/time/clock.js';
import { domainOf } from '../../common/urls.js';
import { Database } from '../../database/database.js';
import { DatabaseOutageError } from '../../database/engine.js';
import type { Reader } from '../../database/reader.js';
import {
  Library,
  type LibraryChapter,
  type LibraryContents,
  type LibrarySeries,
  type Move,
} from '../../library/library.js';
import { DomainLimits } from '../../limits/domain-limits.js';
import { PostponedError, ServiceWatch } from '../../limits/service-watch.js';
import type { Notice } from '../../model/notice.js';
import type { Listing, ProfileTrace, SeriesDetails } from '../../sources/source.js';
import { Sources } from '../../sources/sources.js';
import { tidyListing } from '../../sources/tidy-listing.js';
import type { ChapterRules } from '../plan/chapter-rules.js';
import { type Entry, entryReader, withFirstDates } from '../plan/entries.js';
import type { Findings } from '../plan/findings.js';
import { movedRecords } from '../plan/moves.js';
import { planChaptersInSteps } from '../plan/plan.js';
import { SeriesIdentity } from '../series/series-identity.js';
import type { ChapterRecord } from '../store/chapter-record.entity.js';
import { chapterRepository } from '../store/chapter.repository.js';
import { reviewRepository } from '../store/review.repository.js';
import { blankReport } from '../store/series.entity.js';
import { seriesRepository } from '../store/series.repository.js';
import type { ScanOutcome, ScanSubject } from './scan-subject.js';

const MAX_RECOUNTS = 20;
const MAX_NAMES_KEPT = 100;

export interface SurveyOptions {
  signal: AbortSignal;
  /** For a preview: `peek` stores nothing about the series, and `skip` takes the library for empty. */
  library?: 'peek' | 'skip';
  /** For a preview: filled in about the first source. */
  trace?: ProfileTrace;
  /** The keys of the outages that the survey probes from its start. */
  probing: readonly string[];
  /** Waits until the domain may be read, and gives the keys of the outages that this probes. Throws if it may not be. */
  admit(domain: string): Promise<readonly string[]>;
}

export interface Survey extends Findings {
  series: LibrarySeries;
  subject: ScanSubject;
  /** The sources that answered, in order. */
  answers: Answer[];
  /** Set if the series' address was a chapter's: the series' own. */
  ledTo?: string;
}

interface Answer {
  url: string;
  sourceName: string;
  listing: Listing;
  listKey: string;
}

/** Lists a series at its sources and in the library, and compares the two. */
@Injectable()
export class Surveyor {
  constructor(
    private readonly database: Database,
    private readonly sources: Sources,
    private readonly library: Library,
    private readonly limits: DomainLimits,
    private readonly watch: ServiceWatch,
    private readonly identity: SeriesIdentity,
    private readonly clock: Clock,
  ) {}

  /** @throws PostponedError if it has to wait for a hold; any other error if it failed. */
  async survey(subject: ScanSubject, options: SurveyOptions): Promise<Survey> {
    const { answers, sourceFailures } = await this.askSources(subject, options);
    const details = answers.find(({ listing }) => listing.details)?.listing.details ?? null;
    const title = (subject.needsTitle ? details?.title : null) ?? subject.title;
    const { mangaId, language, folder, rules, urls } = subject;
    const ledTo = answers.find(({ url }) => url === urls[0])?.listing.seriesUrl;
    const series = { mangaId, url: ledTo ?? urls[0], title, language, folder, details };
    // Before the library is asked, which would give a twin a folder of its own.
    if (ledTo) await this.identity.assertNoTwin(this.database.read, series);

    const pageCounts = options.library ? new Map<string, number>() : await this.recountShort(mangaId, answers, options);
    const listedAt = this.clock.nowIso();
    const known = subject.isRoutine ? await chapterRepository.inLibrary(this.database.read, mangaId) : undefined;
    const library = await this.askLibrary(series, options, known);
    if (library.chapters.length === 0 && !library.volumes?.length && subject.expectsInLibrary) {
      throw new Error(
        'The library lists no chapters, though it had some. If that is right, force a scan to fetch them again.',
      );
    }
    const lacksTitle = answers.some(({ listing }) => !listing.details?.title);
    const report = lacksTitle ? await seriesRepository.reportOf(this.database.read, mangaId) : null;
    let entries: Entry[] = [];
    for (const { url, listing } of answers) {
      entries = entries.concat(
        await inSteps(listing.chapters, entryReader(listing.seriesUrl ?? url, listing, title, rules, report?.names)),
      );
    }
    const sourceNotices = answers.flatMap(({ listing }) => listing.notices ?? []);
    const detailsBySource = new Map(answers.map(({ url, listing }) => [listing.seriesUrl ?? url, listing.details]));
    const unchanged = answers
      .filter(({ listKey, listing: { memo } }) => memo && isSameJson(memo, subject.memos?.get(listKey)))
      .map(({ url }) => url);
    return {
      subject,
      series,
      answers,
      ledTo,
      entries,
      details: detailsBySource,
      unchanged: new Set(unchanged),
      pageCounts,
      sourceFailures,
      sourceNotices,
      library,
      listedAt,
    };
  }

  /** Apart from `survey`, so that it can run in a transaction. */
  async compare(reader: Reader, survey: Survey, rules: ChapterRules, given?: ChapterRecord[]): Promise<ScanOutcome> {
    const { mangaId, title, url } = survey.series;
    // Again, since another chapter of the series may have been scanned meanwhile.
    if (survey.ledTo) await this.identity.assertNoTwin(reader, survey.series);
    const records = given ?? (await chapterRepository.ofSeries(reader, mangaId));
    const report = (await seriesRepository.reportOf(reader, mangaId)) ?? blankReport(mangaId);
    const plan = await planChaptersInSteps(
      { ...survey, entries: withFirstDates(survey.entries, records) },
      {
        rules,
        records,
        storedNumber: (number) => this.library.storedNumber(number),
        firstUrl: survey.subject.firstUrl ?? url,
        names: [title, ...report.names, ...namesIn(report.details)],
        isTitledBySource:
          report.names.length > 0 ||
          [report.details, ...(survey.details?.values() ?? [])].some((details) => details?.title),
        // A new language or address starts the count afresh. A job's other address does not.
        entryCounts: survey.subject.expectsAtSource || survey.subject.firstUrl ? report.entryCounts : {},
        reviews: await reviewRepository.ofSeries(reader, mangaId),
        keepsBooks: this.library.keepsBooks,
      },
    );

    const trusted = [...(survey.details ?? [])].filter(([seriesUrl]) => !plan.distrusted.has(seriesUrl));
    const counts = groupBy(plan.entries, ({ seriesUrl }) => seriesUrl);
    const sightings = {
      names: distinct([...trusted.flatMap(([, details]) => namesIn(details)), ...report.names]).slice(
        0,
        MAX_NAMES_KEPT,
      ),
      entryCounts: {
        ...report.entryCounts,
        ...Object.fromEntries([...counts].map(([seriesUrl, { length }]) => [seriesUrl, length])),
      },
    };
    const details = trusted.find(([, one]) => one)?.[1] ?? null;
    return {
      plan,
      records,
      report,
      sightings,
      title,
      details,
      ledTo: survey.ledTo,
      pageCounts: survey.pageCounts ?? new Map<string, number>(),
      memos: {
        before: survey.subject.memos ?? new Map(),
        after: new Map(
          survey.answers.flatMap(({ listKey, listing }) => (listing.memo ? [[listKey, listing.memo]] : [])),
        ),
      },
      isRoutine: survey.subject.isRoutine ?? false,
    };
  }

  /** For a preview: the outcome as it would be once the files had moved, and those moves. */
  async foresee(reader: Reader, survey: Survey, rules: ChapterRules): Promise<ScanOutcome & { moves: Move[] }> {
    const outcome = await this.compare(reader, survey, rules);
    const { moves } = outcome.plan;
    if (moves.length === 0) return { ...outcome, moves };
    const targets = new Map(moves.map(({ from, to }) => [from, to]));
    const touched = new Set([...targets.keys(), ...targets.values()]);
    const records = [
      ...outcome.records.filter(({ number }) => !touched.has(number)),
      ...movedRecords(outcome.records, moves),
    ];
    const chapters = survey.library.chapters.map((one) => ({ ...one, number: targets.get(one.number) ?? one.number }));
    return {
      ...(await this.compare(reader, { ...survey, library: { ...survey.library, chapters } }, rules, records)),
      moves,
    };
  }

  /** The same findings, after the library has changed. */
  async relist(survey: Survey, options: SurveyOptions): Promise<Survey> {
    const listedAt = this.clock.nowIso();
    return { ...survey, listedAt, library: await this.askLibrary(survey.series, options) };
  }

  /** A placeholder often gives way to its chapter at the same address. One that cannot be counted stays as it was. */
  private async recountShort(
    mangaId: string,
    answers: readonly Answer[],
    options: SurveyOptions,
  ): Promise<Map<string, number>> {
    const short = new Set(await chapterRepository.shortUrls(this.database.read, mangaId));
    const counts = new Map<string, number>();
    for (const { url: seriesUrl, listing } of short.size > 0 ? answers : []) {
      const limits = await this.limits.of(this.database.read, domainOf(seriesUrl));
      for (const { url } of listing.chapters.filter((chapter) => short.has(chapter.url)).slice(-MAX_RECOUNTS)) {
        const source = this.sources.for(limits);
        const count = (): Promise<number> =>
          source.countPages({ seriesUrl, chapterUrl: url, choice: limits.source, signal: options.signal });
        try {
          const caller = { subject: mangaId, probing: await options.admit(limits.domain) };
          counts.set(url, await this.watch.call(source.servicesFor(limits.domain, 'scan'), caller, count));
        } catch (error) {
          options.signal.throwIfAborted();
          if (error instanceof PostponedError) break;
        }
      }
    }
    return counts;
  }

  private async askLibrary(
    series: LibrarySeries,
    { library, probing, signal }: SurveyOptions,
    known?: readonly LibraryChapter[],
  ): Promise<LibraryContents> {
    if (library === 'skip') return { chapters: [], notices: [] };
    const list = (): Promise<LibraryContents> =>
      known
        ? this.library.listChaptersAgain(series, known, signal)
        : this.library.listChapters(series, signal, library === 'peek');
    return this.watch.call(
      this.library.services.read,
      { subject: series.mangaId, probing, isLastAttempt: !library },
      list,
    );
  }

  private async askSources(
    subject: ScanSubject,
    options: SurveyOptions,
  ): Promise<Pick<Survey, 'answers' | 'sourceFailures'>> {
    const answers: Answer[] = [];
    const errors = new Map<string, unknown>();
    for (const url of subject.urls) {
      try {
        answers.push(await this.askSource(url, subject, options));
      } catch (error) {
        options.signal.throwIfAborted();
        if (error instanceof DatabaseOutageError) throw error;
        // A short wait is better than taking every chapter from a fallback.
        const isThrottled = error instanceof PostponedError && error.cause.failure.fault === 'throttled';
        if (isThrottled && answers.length + errors.size === 0) throw error;
        errors.set(url, error);
      }
    }
    const sourceFailures = [...errors].map(([url, error]): Notice => {
      return { kind: 'source_failed', message: `${url} did not answer. ${messageOf(error)}` };
    });
    if (answers.length > 0) return { answers, sourceFailures };

    const postponed = [...errors.values()].find((error) => error instanceof PostponedError);
    if (postponed) throw postponed;
    throw errors.size === 1
      ? errors.get(subject.urls[0])
      : new Error(sourceFailures.map(({ message }) => message).join(' '));
  }

  private async askSource(url: string, subject: ScanSubject, options: SurveyOptions): Promise<Answer> {
    const domain = domainOf(url);
    const probing = [...options.probing, ...(await options.admit(domain))];
    const limits = await this.limits.of(this.database.read, domain);
    const source = this.sources.for(limits);
    const { language, needsTitle: needsDetails, isRoutine, expectsNews } = subject;
    const listKey = `${source.name} ${language} ${url}`;
    const trace = url === subject.urls[0] ? options.trace : undefined;
    const request = {
      seriesUrl: url,
      choice: limits.source,
      language,
      needsDetails,
      signal: options.signal,
      trace,
      isRoutine,
      expectsNews,
      memo: subject.memos?.get(listKey),
    };
    // A site that cannot be reached may be a slip in the URL, and is told as this series' failure.
    const caller = { subject: subject.mangaId, probing, isLastAttempt: source.fetchesRemotely && !options.library };
    const listing = await this.watch.call(source.servicesFor(domain, 'scan'), caller, () =>
      source.listChapters(request),
    );
    if (listing.chapters.length === 0 && subject.expectsAtSource) {
      throw new Error(`${domain} lists no chapters, though it had some.`);
    }
    return { url, sourceName: source.name, listing: tidyListing(listing), listKey };
  }
}

function namesIn(details: SeriesDetails | null): string[] {
  return details?.title ? [details.title, ...details.otherTitles] : [];
}
