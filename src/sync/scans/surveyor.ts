import { Injectable } from '@nestjs/common';
import { messageOf } from '../../common/text/text.js';
import { Clock } from '../../common/time/clock.js';
import { domainOf } from '../../common/urls.js';
import { Database } from '../../database/database.js';
import { DatabaseOutageError } from '../../database/engine.js';
import type { Reader } from '../../database/reader.js';
import { Library, type LibraryContents, type LibrarySeries } from '../../library/library.js';
import { DomainLimits } from '../../limits/domain-limits.js';
import { PostponedError, ServiceWatch } from '../../limits/service-watch.js';
import type { Notice } from '../../model/notice.js';
import type { Listing, ProfileTrace } from '../../sources/source.js';
import { Sources } from '../../sources/sources.js';
import { tidyListing } from '../../sources/tidy-listing.js';
import type { ChapterRules } from '../plan/chapter-rules.js';
import { readEntries } from '../plan/entries.js';
import { type Findings, planChapters } from '../plan/plan.js';
import { SeriesIdentity } from '../series/series-identity.js';
import { chapterRepository } from '../store/chapter.repository.js';
import type { ScanOutcome, ScanSubject } from './scan-subject.js';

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
  /** The sources that answered, in order. */
  answers: Answer[];
  /** Set if the series' address was a chapter's: the series' own. */
  ledTo?: string;
}

interface Answer {
  url: string;
  sourceName: string;
  listing: Listing;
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

    const listedAt = this.clock.nowIso();
    const library = await this.askLibrary(series, options);
    if (library.chapters.length === 0 && subject.expectsInLibrary) {
      throw new Error(
        'The library lists no chapters, though it had some. If that is right, force a scan to fetch them again.',
      );
    }
    const entries = answers.flatMap(({ url, listing }) => readEntries(listing.seriesUrl ?? url, listing, title, rules));
    const sourceNotices = answers.flatMap(({ listing }) => listing.notices ?? []);
    return { series, answers, ledTo, entries, sourceFailures, sourceNotices, library, listedAt };
  }

  /** Apart from `survey`, so that it can run in a transaction. */
  async compare(reader: Reader, survey: Survey, rules: ChapterRules): Promise<ScanOutcome> {
    const { mangaId, title, details } = survey.series;
    // Again, since another chapter of the series may have been scanned meanwhile.
    if (survey.ledTo) await this.identity.assertNoTwin(reader, survey.series);
    const records = await chapterRepository.ofSeries(reader, mangaId);
    const plan = planChapters(survey, { rules, records, storedNumber: (number) => this.library.storedNumber(number) });
    return { plan, records, title, details, ledTo: survey.ledTo };
  }

  private async askLibrary(
    series: LibrarySeries,
    { library, probing, signal }: SurveyOptions,
  ): Promise<LibraryContents> {
    if (library === 'skip') return { chapters: [], notices: [] };
    const list = (): Promise<LibraryContents> => this.library.listChapters(series, signal, library === 'peek');
    return this.watch.call(this.library.services.read, { subject: series.mangaId, probing }, list);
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
    const { language, needsTitle: needsDetails } = subject;
    const trace = url === subject.urls[0] ? options.trace : undefined;
    const request = { seriesUrl: url, choice: limits.source, language, needsDetails, signal: options.signal, trace };
    const caller = { subject: subject.mangaId, probing };
    const listing = await this.watch.call(source.servicesFor(domain, 'scan'), caller, () =>
      source.listChapters(request),
    );
    if (listing.chapters.length === 0 && subject.expectsAtSource) {
      throw new Error(`${domain} lists no chapters, though it had some.`);
    }
    return { url, sourceName: source.name, listing: tidyListing(listing) };
  }
}
