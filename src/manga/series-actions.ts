import { setImmediate } from 'node:timers/promises';
import { BadRequestException, ConflictException, Injectable } from '@nestjs/common';
import { describeRanges, toRanges } from '../chapter-numbers/ranges.js';
import { Database } from '../database/database.js';
import { inChunks } from '../database/sql.js';
import type { Transaction } from '../database/transaction.js';
import { WriteScope } from '../database/write-scope.js';
import { type Author, THE_SERVICE } from '../history/author.js';
import { History } from '../history/history.js';
import { type Series, SyncService } from '../sync/index.js';
import type { RetriedCounts, Retrying, ScanCounts } from './dto/outcomes.js';

const SERIES_PER_TRANSACTION = 50;

/** What an operator can tell a series to do now. */
@Injectable()
export class SeriesActions {
  constructor(
    private readonly database: Database,
    private readonly sync: SyncService,
    private readonly history: History,
  ) {}

  forceScan(id: string): Promise<void> {
    return this.sync.withSeries(id, async (tx, series) => {
      assertNotBlocked(series);
      if (series.status === 'scanning') throw new ConflictException('Manga is already scanning.');
      if (series.status === 'syncing') {
        throw new ConflictException('Manga is already syncing. Use /retry to retry failed tasks.');
      }
      await this.sync.scanSeries(tx, series, 'single', true);
    });
  }

  /** Not forced, since nobody has looked at each series: an emptied library must still be doubted. */
  async scanAll(sourceDomain: string | undefined, author: Author): Promise<ScanCounts> {
    const { read } = this.database;
    const mangaIds = await this.sync.series.mangaIdsOf(read, { sourceDomain, autoSyncEnabled: true, blocked: false });
    const total = await this.sync.series.count(read, { sourceDomain });
    const counts = { series: mangaIds.length, left_out: Math.max(total - mangaIds.length, 0) };
    const message = `Asked for a scan of ${counts.series} series${sourceDomain ? ` on ${sourceDomain}` : ''}.`;
    for (const [step, some] of [...inChunks(mangaIds, SERIES_PER_TRANSACTION)].entries()) {
      await this.database.write(
        async (tx) => {
          if (step === 0) await this.history.record(tx, author, { type: 'bulk.scanned', message, data: counts });
          for (const series of await this.sync.series.byMangaIds(tx, some)) {
            await this.sync.scanSeries(tx, series, 'bulk');
          }
        },
        WriteScope.series(...some),
      );
      await setImmediate();
    }
    return counts;
  }

  retry(id: string, author = THE_SERVICE): Promise<Retrying> {
    return this.sync.withSeries(id, async (tx, series) => {
      const retrying = await this.retryChapters(tx, series, author);
      if (retrying.length === 0) throw new BadRequestException('No failed tasks to retry');
      return { retrying, status: 'syncing' };
    });
  }

  /** Failed chapters get fresh attempts, and a series whose scan failed is scanned again. */
  async retryAll(domain?: string, sender = THE_SERVICE): Promise<RetriedCounts> {
    const author = this.history.bulk(sender, 'bulk.retried', 'Retried the failed chapters of {count} series.');
    const counts = { series: 0, chapters: 0 };
    for (const mangaId of await this.sync.series.failing(this.database.read, domain)) {
      const retried = await this.database.write(async (tx) => {
        const series = await this.sync.series.find(tx, mangaId);
        if (series && series.scanError !== null) await this.sync.scanSeries(tx, series, 'bulk');
        return series && this.retryChapters(tx, series, author);
      }, WriteScope.series(mangaId));
      counts.series += retried ? 1 : 0;
      counts.chapters += retried?.length ?? 0;
      await setImmediate();
    }
    return counts;
  }

  dismissNotices(id: string, author: Author): Promise<void> {
    return this.sync.withSeries(id, async (tx, series) => {
      await this.sync.dismissNotices(tx, series);
      const message = 'Accepted that chapters are lacking.';
      if (series.lacksChapters) {
        await this.history.record(tx, author, { type: 'series.notices_dismissed', series, message });
      }
    });
  }

  private async retryChapters(tx: Transaction, series: Series, author: Author): Promise<number[]> {
    const numbers = await this.sync.retrySeries(tx, series);
    if (numbers.length === 0) return numbers;
    const message = `Retried chapter ${describeRanges(toRanges(numbers))}.`;
    await this.history.record(tx, author, {
      type: 'series.retried',
      series,
      message,
      data: { chapter_numbers: numbers },
    });
    return numbers;
  }
}

export function assertNotBlocked({ blocked }: Series): void {
  if (blocked) throw new ConflictException('Manga is blocked. Set blocked to false first.');
}
