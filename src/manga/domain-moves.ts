import { Injectable } from '@nestjs/common';
import { domainOf, moveToDomain } from '../common/urls.js';
import { Database } from '../database/database.js';
import type { Author } from '../history/author.js';
import { batchJobRepository } from '../jobs/batch-job.repository.js';
import { syncJobRepository } from '../sync-jobs/sync-job.repository.js';
import { SyncService } from '../sync/index.js';
import type { MovedCount } from './dto/outcomes.js';
import type { DomainMove } from './dto/series-input.js';

const URLS_SHOWN = 5;

/** Moves a site to its new domain, and says what that does to series and jobs. */
@Injectable()
export class DomainMoves {
  constructor(
    private readonly database: Database,
    private readonly sync: SyncService,
  ) {}

  async make(move: DomainMove, author: Author): Promise<MovedCount> {
    const { read } = this.database;
    // Before the move, which changes the jobs' URLs.
    const syncJobs = (await syncJobRepository.uncompleted(read)).filter(({ batchJobId }) => batchJobId === null);
    const ofJobs = [...syncJobs, ...(await batchJobRepository.uncompleted(read))]
      .filter(({ mangaUrl }) => domainOf(mangaUrl) === move.old_domain)
      .map(({ mangaUrl }) => ({ from: mangaUrl, to: moveToDomain(mangaUrl, move.old_domain, move.new_domain) }));
    const { mangaIds, urls, clashes, isPaused } = await this.sync.moveDomain(move, author);
    return {
      updated: mangaIds.length,
      jobs: ofJobs.length,
      new_domain: move.new_domain,
      urls: [...urls, ...ofJobs].slice(0, URLS_SHOWN),
      clashes,
      is_paused: isPaused,
    };
  }
}
