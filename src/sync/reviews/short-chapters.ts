import { Injectable } from '@nestjs/common';
import { FinalError, ServiceError } from '../../common/service-error.js';
import { domainOf, sameUrlKey } from '../../common/urls.js';
import { Database } from '../../database/database.js';
import { WriteScope } from '../../database/write-scope.js';
import { examineImage } from '../../images/inspect-image.js';
import { DomainLimits } from '../../limits/domain-limits.js';
import type { Archive } from '../../sources/source.js';
import { Sources } from '../../sources/sources.js';
import { Spool } from '../../sources/spool.js';
import { Decisions } from '../plan/decisions.js';
import { areUsuallyLong, COMPARED_CHAPTERS, isStrip, MIN_EARLIER_CHAPTERS } from '../plan/doubts/placeholders.js';
import { chapterRepository } from '../store/chapter.repository.js';
import { reviewRepository } from '../store/review.repository.js';
import { seriesRepository } from '../store/series.repository.js';
import type { Task } from '../store/task.entity.js';

/** Finds the placeholders that only their pages betray. They are seen when they have been fetched. */
@Injectable()
export class ShortChapters {
  constructor(
    private readonly database: Database,
    private readonly sources: Sources,
    private readonly limits: DomainLimits,
    private readonly spool: Spool,
  ) {}

  /** For a chapter that `mayBeTooShort`. @throws the source's errors, if earlier chapters had to be counted there. */
  async isPlaceholder(task: Task, archive: Archive, signal: AbortSignal): Promise<boolean> {
    if (await this.hasStrip(archive)) return false;
    const { read } = this.database;
    if ((await seriesRepository.find(read, task.mangaId))?.guard === false) return false;
    const decisions = new Decisions(await reviewRepository.ofSeries(read, task.mangaId));
    if (decisions.onEntry('placeholder', sameUrlKey(task.chapterUrl)) === 'approved') return false;
    // Only a newer version is doubted. A copy that the operator asked for again is what it is.
    if (task.replaces && (await chapterRepository.find(read, task))?.newer?.url !== task.chapterUrl) return false;
    return areUsuallyLong(await this.earlierPageCounts(task, signal));
  }

  /** The scraper's archives are not opened here. */
  private async hasStrip(archive: Archive): Promise<boolean> {
    const pages = 'token' in archive ? await this.spool.pagesOf(archive.token) : [];
    // A page that only its checksum proves has no size that can be read.
    const images = await Promise.all(pages.map(({ path }) => examineImage(path).catch(() => null)));
    return images.some((image) => image?.size && isStrip(image.size));
  }

  /** Chapters that we did not publish are counted at the source, once, and only as many as it takes to tell. */
  private async earlierPageCounts(task: Task, signal: AbortSignal): Promise<number[]> {
    const earlier = await chapterRepository.before(this.database.read, task, COMPARED_CHAPTERS);
    const counts = earlier.flatMap(({ pageCount }) => pageCount ?? []);
    const limits = await this.limits.of(this.database.read, task.domain);
    const uncounted = earlier.flatMap((record) => {
      const candidate = record.candidates.find(({ seriesUrl }) => domainOf(seriesUrl) === task.domain);
      return record.pageCount === null && candidate ? [{ record, candidate }] : [];
    });
    if (counts.length + uncounted.length < MIN_EARLIER_CHAPTERS) return counts;

    for (const { record, candidate } of uncounted) {
      if (counts.length >= MIN_EARLIER_CHAPTERS) break;
      const request = { seriesUrl: candidate.seriesUrl, chapterUrl: candidate.url, choice: limits.source, signal };
      const pageCount = await this.sources.for(limits).countPages(request).catch(unlessOwnFault);
      if (pageCount === null) continue;
      counts.push(pageCount);
      await this.database.write(
        (tx) => chapterRepository.change(tx, record, { pageCount }),
        WriteScope.series(task.mangaId),
      );
    }
    return counts;
  }
}

/** An old chapter that is broken or locked is no reason to fail a new one. */
function unlessOwnFault(error: unknown): null {
  if (error instanceof FinalError || (error instanceof ServiceError && error.failure.fault === 'failed')) return null;
  throw error;
}
