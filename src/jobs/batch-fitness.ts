import { Injectable } from '@nestjs/common';
import { domainOf } from '../common/urls.js';
import { Database } from '../database/database.js';
import { sql } from '../database/sql.js';
import { Library } from '../library/library.js';
import { SiteLibrary } from '../library/site/site.library.js';
import { DomainLimits } from '../limits/domain-limits.js';
import { ServiceWatch } from '../limits/service-watch.js';
import { ScraperSource } from '../sources/scraper/scraper.source.js';
import { Sources } from '../sources/sources.js';
import { isWithin } from '../sync/jobs/job-input.js';
import { ignoredRanges } from '../sync/plan/chapter-rules.js';
import { findSeries } from '../sync/series/find-series.js';
import { LibraryViews } from '../sync/series/library-views.js';
import { Tasks } from '../sync/tasks/tasks.js';
import type { BatchJob } from './batch-job.entity.js';

/** The uploader creates every chapter of a batch, unchecked. This says when that would do harm. */
@Injectable()
export class BatchFitness {
  constructor(
    private readonly database: Database,
    private readonly library: Library,
    private readonly sources: Sources,
    private readonly limits: DomainLimits,
    private readonly views: LibraryViews,
    private readonly tasks: Tasks,
    private readonly watch: ServiceWatch,
  ) {}

  async hasBatchServices({ mangaUrl }: BatchJob): Promise<boolean> {
    const source = this.sources.find(await this.limits.of(this.database.read, domainOf(mangaUrl)));
    return this.library instanceof SiteLibrary && source instanceof ScraperSource;
  }

  /** Why the range must go through the pipeline instead, or null. Lists the library. */
  async objection(job: BatchJob, signal: AbortSignal): Promise<string | null> {
    const { read } = this.database;
    const isInRange = (number: number): boolean => isWithin(number, job.startChapter, job.endChapter);
    const series = await findSeries(read, job.mangaId);
    const ignored = series ? ignoredRanges(series) : [];
    if (ignored.some(([first, last]) => last >= (job.startChapter ?? 0) && first <= (job.endChapter ?? Infinity))) {
      return 'Some of the range is ignored';
    }
    const isRenumbered =
      Object.keys(series?.chapterOverrides ?? {}).length > 0 || (isInRange(0) && this.library.storedNumber(0) !== 0);
    if (isRenumbered) return 'Some chapters are published under other numbers';

    const view = await this.views.of(job);
    const { chapters } = await this.watch.call(this.library.services.read, { subject: job.mangaId, probing: [] }, () =>
      this.library.listChapters(view, signal),
    );
    if (chapters.length === 0 && (series?.backendChapterCount ?? 0) > 0) {
      return 'The library lists nothing, though it had chapters';
    }
    const unsure = await this.tasks.unfinished(read, job.mangaId, sql`commit_state <> 'none'`);
    const numbers = [...chapters.map(({ number }) => number), ...unsure.map(({ chapterNumber }) => chapterNumber)];
    return numbers.some(isInRange) ? 'The library has some of the range' : null;
  }
}
