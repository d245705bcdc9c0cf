import { Injectable } from '@nestjs/common';
import { domainOf } from '../common/urls.js';
import { Settings } from '../config/settings.js';
import { Database } from '../database/database.js';
import { Library } from '../library/library.js';
import { DomainLimits } from '../limits/domain-limits.js';
import { ServiceWatch } from '../limits/service-watch.js';
import { Sources } from '../sources/sources.js';
import { ignoredRanges, isWithin, type Series, subjectOf, SyncService } from '../sync/index.js';
import type { BatchJob } from './batch-job.entity.js';

/** The uploader creates every chapter of a batch, unchecked. This says when that would do harm. */
@Injectable()
export class BatchFitness {
  constructor(
    private readonly database: Database,
    private readonly library: Library,
    private readonly sources: Sources,
    private readonly limits: DomainLimits,
    private readonly watch: ServiceWatch,
    private readonly sync: SyncService,
    private readonly settings: Settings,
  ) {}

  async hasBatchServices({ mangaUrl }: BatchJob): Promise<boolean> {
    const source = this.sources.find(await this.limits.of(this.database.read, domainOf(mangaUrl)));
    return this.library.takesBatches && source?.makesBatches === true;
  }

  /** Why the range must go through the pipeline instead, or null. Lists the library. */
  async objection(job: BatchJob, signal: AbortSignal): Promise<string | null> {
    const { read } = this.database;
    const isInRange = (number: number): boolean => isWithin(number, job.startChapter, job.endChapter);
    const series = await this.sync.series.find(read, job.mangaId);
    const ignored = series ? ignoredRanges(series) : [];
    if (ignored.some(([first, last]) => last >= (job.startChapter ?? 0) && first <= (job.endChapter ?? Infinity))) {
      return 'Some of the range is ignored';
    }
    const isRenumbered =
      Object.keys(series?.chapterOverrides ?? {}).length > 0 || (isInRange(0) && this.library.storedNumber(0) !== 0);
    const hasOwnNumbers =
      series && (series.numbering !== 'as_listed' || series.numberOffset !== 0 || series.extras !== 'skip');
    if (isRenumbered || hasOwnNumbers) return 'Some chapters are published under other numbers';
    const hasReviews = (await this.sync.reviews.ofSeries(read, job.mangaId)).length > 0;
    if (hasReviews || series?.needsApproval || series?.delayMinutes) return 'Some chapters may be held for a review';

    const view = await this.sync.librarySeriesOf(job);
    const { chapters } = await this.watch.call(
      this.library.services.read,
      { subject: job.mangaId, probing: [], isLastAttempt: true },
      () => this.library.listChapters(view, signal),
    );
    if (chapters.length === 0 && (series?.backendChapterCount ?? 0) > 0) {
      return 'The library lists nothing, though it had chapters';
    }
    const unsure = (await this.sync.tasks.unfinished(read, job.mangaId)).filter(
      ({ commitState }) => commitState !== 'none',
    );
    const numbers = [...chapters.map(({ number }) => number), ...unsure.map(({ chapterNumber }) => chapterNumber)];
    if (numbers.some(isInRange)) return 'The library has some of the range';
    return series?.guard && (await this.isInDoubt(job, series, signal))
      ? 'Some chapters may be held for a review'
      : null;
  }

  /** The source may have changed since the series' last scan. */
  private async isInDoubt({ mangaUrl }: BatchJob, series: Series, signal: AbortSignal): Promise<boolean> {
    const subject = {
      ...subjectOf(series, this.settings.defaultLanguage),
      urls: [mangaUrl] as [string],
      firstUrl: series.mangaUrl,
    };
    const survey = await this.sync.surveyor.survey(subject, {
      signal,
      probing: [],
      admit: () => Promise.resolve([]),
      library: 'peek',
    });
    const { plan } = await this.sync.surveyor.compare(this.database.read, survey, series);
    return plan.questions.length > 0 || plan.notices.some(({ kind }) => kind === 'renumbered');
  }
}
