import { setImmediate } from 'node:timers/promises';
import { BadRequestException, ConflictException, Injectable } from '@nestjs/common';
import { Database } from '../database/database.js';
import { allOf, sql } from '../database/sql.js';
import type { Transaction } from '../database/transaction.js';
import { Askers } from '../sync/askers.js';
import { findSeries, getSeries } from '../sync/series/find-series.js';
import { SeriesScans } from '../sync/series/series-scans.js';
import { SeriesTasks } from '../sync/series/series-tasks.js';
import { Series } from '../sync/series/series.entity.js';
import { Tasks } from '../sync/tasks/tasks.js';
import type { RetriedCounts, Retrying } from './dto/outcomes.js';

/** What an operator can tell a series to do now. */
@Injectable()
export class SeriesActions {
  constructor(
    private readonly database: Database,
    private readonly seriesScans: SeriesScans,
    private readonly seriesTasks: SeriesTasks,
    private readonly tasks: Tasks,
    private readonly askers: Askers,
  ) {}

  forceScan(id: string): Promise<void> {
    return this.database.write(async (tx) => {
      const series = await getSeries(tx, id);
      assertNotBlocked(series);
      if (series.status === 'scanning') throw new ConflictException('Manga is already scanning.');
      if (series.status === 'syncing') {
        throw new ConflictException('Manga is already syncing. Use /retry to retry failed tasks.');
      }
      await this.seriesScans.request(tx, series, 'single', true);
      await this.askers.reconcile(tx, series.mangaId);
    });
  }

  retry(id: string): Promise<Retrying> {
    return this.database.write(async (tx) => {
      const retrying = await this.retryFailed(tx, await getSeries(tx, id));
      if (retrying.length === 0) throw new BadRequestException('No failed tasks to retry');
      return { retrying, status: 'syncing' };
    });
  }

  /** Failed chapters get fresh attempts, and a series whose scan failed is scanned again. */
  async retryAll(domain?: string): Promise<RetriedCounts> {
    const where = allOf(sql`(sync_progress_failed > 0 OR status = 'error')`, domain && sql`source_domain = ${domain}`);
    const failing = await this.database.read.rows<{ manga_id: string }>(
      sql`SELECT manga_id FROM manga_registry WHERE ${where}`,
    );
    const counts = { series: 0, chapters: 0 };
    for (const { manga_id } of failing) {
      await this.database.write(async (tx) => {
        const series = await findSeries(tx, manga_id);
        if (!series) return;
        if (series.scanError !== null) await this.seriesScans.request(tx, series, 'bulk');
        counts.chapters += (await this.retryFailed(tx, series)).length;
        counts.series++;
      }, manga_id);
      await setImmediate();
    }
    return counts;
  }

  private async retryFailed(tx: Transaction, series: Series): Promise<number[]> {
    const failed = await this.seriesTasks.failed(tx, series);
    await this.tasks.retry(tx, failed);
    if (series.round === 'failed' && failed.length > 0) await tx.update(Series, series, { round: 'clean' });
    await this.askers.reconcile(tx, series.mangaId);
    return failed.map(({ chapterNumber }) => chapterNumber);
  }
}

export function assertNotBlocked({ blocked }: Series): void {
  if (blocked) throw new ConflictException('Manga is blocked. Set blocked to false first.');
}
