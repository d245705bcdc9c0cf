import { ConflictException, HttpStatus, Injectable } from '@nestjs/common';
import { DetailedException } from '../api/envelope.js';
import { ascending } from '../common/lists.js';
import { messageOf } from '../common/text/text.js';
import { Clock, MINUTE_MS } from '../common/time/clock.js';
import { domainOf } from '../common/urls.js';
import { Settings } from '../config/settings.js';
import { Database } from '../database/database.js';
import { Admission } from '../limits/admission.js';
import { DomainLimits } from '../limits/domain-limits.js';
import type { WorkKind } from '../limits/hold.entity.js';
import type { Candidate } from '../model/chapter.js';
import { Covers } from '../sources/covers.js';
import type { ProfileTrace } from '../sources/source.js';
import { Sources } from '../sources/sources.js';
import { AlreadyRegisteredError, numbersOf, type Series, subjectOf, type Survey, SyncService } from '../sync/index.js';
import type { Preview } from './dto/chapter-views.js';
import type { NewSeries } from './dto/series-input.js';
import { columnsFrom, newSeries } from './series-columns.js';

const TIME_LIMIT_MS = 3 * MINUTE_MS;

/** Scans a series as a registration would, and stores nothing. */
@Injectable()
export class Previewer {
  constructor(
    private readonly database: Database,
    private readonly sources: Sources,
    private readonly covers: Covers,
    private readonly limits: DomainLimits,
    private readonly clock: Clock,
    private readonly settings: Settings,
    private readonly sync: SyncService,
    private readonly admission: Admission,
  ) {}

  async preview(input: NewSeries): Promise<Preview> {
    const { read } = this.database;
    const known = await this.sync.identity.findKnown(read, input);
    if (known?.blocked) throw new ConflictException('Manga is blocked.');
    const unregistered = newSeries(input, await this.sync.identity.mangaIdFor(read, input), this.clock.nowIso());
    const series = { ...(known ?? unregistered), ...columnsFrom(input) };
    const signal = AbortSignal.timeout(TIME_LIMIT_MS);
    const trace: ProfileTrace = { profile: null, matches: [] };
    // Without the backend's id, there is nothing to compare with.
    const survey = await this.survey(series, this.sync.identity.problemWith(input) === undefined, signal, trace);
    if (survey instanceof AlreadyRegisteredError) return this.preview({ ...input, manga_url: survey.series.mangaUrl });

    const { plan, title, details, moves } = await this.sync.surveyor.foresee(read, survey, series);
    const missing = plan.chapters.filter(({ state }) => state === 'missing');
    const [sample] = [...missing, ...plan.chapters].flatMap(({ candidates }) => candidates);
    const pages = await this.countPages(sample, signal, trace);
    const namesake = known ? undefined : await this.sync.identity.namesakeElsewhere(read, survey.series.url, [title]);
    return {
      source: survey.answers[0]?.sourceName ?? '',
      profile: trace.profile,
      selectors: trace.matches,
      manga_url: survey.series.url,
      series_title: title,
      description: details?.description ?? null,
      cover_url: details?.coverUrl ?? null,
      cover: details?.coverUrl ? await this.covers.asDataUrl(series.mangaUrl, details.coverUrl, signal) : null,
      publication_status: details?.status ?? 'unknown',
      chapters: plan.entries
        .filter(({ isRuledOut }) => !isRuledOut)
        .map(({ number, title, url, groups = [], releasedAt }) => ({
          chapter_number: number,
          title,
          chapter_url: url,
          groups,
          released_at: releasedAt,
        })),
      notices: plan.notices,
      ...pages,
      in_library: ascending(plan.inLibrary.keys()),
      would_fetch: missing.map(({ number }) => number),
      reviews: plan.questions.map(({ reason, message, entries }) => ({
        reason,
        message,
        chapter_numbers: numbersOf({ entries }),
        chapter_urls: entries.map(({ url }) => url),
      })),
      would_move: moves.map(({ from, to }) => ({ from, to })),
      registered_id: known?.id ?? null,
      namesake_id: namesake?.id ?? null,
    };
  }

  private async survey(
    series: Series,
    readsLibrary: boolean,
    signal: AbortSignal,
    trace: ProfileTrace,
  ): Promise<Survey | AlreadyRegisteredError> {
    const subject = {
      ...subjectOf(series, this.settings.defaultLanguage),
      expectsAtSource: false,
      expectsInLibrary: false,
    };
    const admit = (domain: string): Promise<string[]> => this.assertOpen(domain, 'scan').then(() => []);
    try {
      return await this.sync.surveyor.survey(subject, {
        signal,
        probing: [],
        admit,
        trace,
        library: readsLibrary ? 'peek' : 'skip',
      });
    } catch (error) {
      if (error instanceof AlreadyRegisteredError) return error;
      const details = { profile: trace.profile, selectors: trace.matches };
      throw new DetailedException(
        HttpStatus.UNPROCESSABLE_ENTITY,
        `manga_url could not be read. ${messageOf(error)}`,
        details,
      );
    }
  }

  private async countPages(
    sample: Candidate | undefined,
    signal: AbortSignal,
    trace: ProfileTrace,
  ): Promise<Pick<Preview, 'page_count' | 'page_error'>> {
    if (!sample) return { page_count: null, page_error: 'No chapter can be fetched.' };
    try {
      const limits = await this.limits.of(this.database.read, domainOf(sample.seriesUrl));
      await this.assertOpen(limits.domain, 'chapter');
      const request = { seriesUrl: sample.seriesUrl, chapterUrl: sample.url, choice: limits.source, signal, trace };
      return { page_count: await this.sources.for(limits).countPages(request), page_error: null };
    } catch (error) {
      return { page_count: null, page_error: messageOf(error) };
    }
  }

  /** An outage whose probe is due lets a preview through, since with no series on the domain nothing else would end it. */
  private async assertOpen(domain: string, work: WorkKind): Promise<void> {
    const limits = await this.limits.of(this.database.read, domain);
    const services = this.sources.servicesFor(limits, work);
    const verdict = await this.admission.verdictOn(this.database.read, { work, services, limits, mayProbe: true });
    if (!verdict.isAdmitted) throw new Error(verdict.reasons.join(' '));
  }
}
