import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { ascending } from '../../common/lists.js';
import { withDetail } from '../../common/service-error.js';
import { toIso } from '../../common/time/clock.js';
import { Settings } from '../../config/settings.js';
import { Database } from '../../database/database.js';
import { Events } from '../../events/events.js';
import type { Hold } from '../../limits/hold.entity.js';
import type { NewSeries } from '../../manga/dto/series-input.js';
import { Registrar } from '../../manga/registrar.js';
import { SeriesQueries } from '../../manga/series-queries.js';
import { BackgroundWork } from '../../runtime/background-work.js';
import { Dispatcher, numbersOf, progressOf, type Series, SyncService } from '../../sync/index.js';
import { UsageError } from '../exit-codes.js';
import { Obstacles } from './obstacles.js';
import { ProgressDisplay } from './progress-display.js';
import type { SeriesReport } from './series-report.js';

const POLL_MS = 100;

interface Standing {
  series: Series;
  hasEnded: boolean;
  holds: Hold[];
  /** The hold that is not worth waiting for. */
  stuckAt: Hold | undefined;
}

/** One round for each series, watched until it has ended or is stuck. */
@Injectable()
export class SyncRun {
  private readonly fetched = new Map<string, number[]>();
  private readonly ids: string[] = [];
  private standings: Standing[] = [];

  constructor(
    private readonly database: Database,
    private readonly registrar: Registrar,
    private readonly queries: SeriesQueries,
    private readonly background: BackgroundWork,
    private readonly dispatcher: Dispatcher,
    private readonly obstacles: Obstacles,
    private readonly display: ProgressDisplay,
    private readonly settings: Settings,
    private readonly sync: SyncService,
    events: Events,
  ) {
    events.live.on('event', ({ type, data }) => {
      if (type !== 'chapter.published') return;
      this.fetched.get(data.manga_id)?.push(data.chapter_number);
      display.chapterSaved(data.series_title, data.chapter_number);
    });
  }

  async start(wanted: readonly NewSeries[]): Promise<void> {
    const { results } = await this.registrar.registerMany(wanted.map((input) => ({ input })));
    for (const { status, reason = 'A URL cannot be used.', id, manga_id: mangaId } of results) {
      if (id === null || mangaId === null) throw new UsageError(reason);
      if (status !== 'created') continue;
      this.ids.push(id);
      this.fetched.set(mangaId, []);
    }
    await this.background.start();
  }

  /** A series that is stuck does not stop the others. */
  async untilOver(interruption: AbortSignal): Promise<void> {
    for (;;) {
      this.standings = await this.readStandings();
      const open = this.standings.filter(({ hasEnded }) => !hasEnded);
      const isOver = open.every(({ stuckAt }) => stuckAt) && !(await this.isWritingCovers());
      if (isOver || interruption.aborted) return;
      this.show(open);
      await sleep(POLL_MS);
    }
  }

  /** Cuts off what is in flight, and keeps the database open for `reports`. */
  stop(): Promise<void> {
    return this.dispatcher.stop();
  }

  reports(): Promise<SeriesReport[]> {
    return Promise.all(this.standings.map((standing) => this.reportOn(standing)));
  }

  /** In the order of the command line. */
  private async readStandings(): Promise<Standing[]> {
    const standings: Standing[] = [];
    for (const id of this.ids) {
      // Asked before the series is read, so that the series shows the outcome of a scan that is gone.
      const hasScan = (await this.sync.scanOf(this.database.read, { id })) !== null;
      const series = await this.sync.series.get(this.database.read, id);
      const hasEnded = !hasScan && ['idle', 'error'].includes(series.status);
      const holds = await this.obstacles.of(series.sourceDomain);
      const stuckAt = hasEnded ? undefined : holds.find((hold) => this.obstacles.isHopeless(hold));
      standings.push({ series, hasEnded, holds, stuckAt });
    }
    return standings;
  }

  /** A scan writes the cover and series.json after its row is gone, when its series may have come to rest. */
  private async isWritingCovers(): Promise<boolean> {
    const listing = await this.sync.scans.running(this.database.read);
    return this.dispatcher.running('scans') > listing.length;
  }

  private show(open: readonly Standing[]): void {
    const rows = open.map(({ series, holds, stuckAt }) => ({
      id: series.id,
      title: series.seriesTitle,
      progress: progressOf(series),
      waitingFor: stuckAt ? undefined : holds.find(({ kind }) => kind === 'throttle')?.reason,
    }));
    this.display.update(rows);
  }

  private async reportOn(standing: Standing): Promise<SeriesReport> {
    const { series, stuckAt } = standing;
    const detail = await this.queries.detail(series.id);
    const { total, completed, failed } = detail.sync_progress;
    const hasFolder = detail.library_folder !== null && detail.backend_chapter_count > 0;
    return {
      url: series.mangaUrl,
      title: detail.series_title,
      outcome: outcomeOf(standing),
      error: stuckAt ? describeObstacle(stuckAt) : series.scanError,
      folder: hasFolder ? join(this.settings.libraryPath, detail.library_folder ?? '') : null,
      fetched: ascending(this.fetched.get(series.mangaId) ?? []),
      failed: detail.failed_tasks.map(({ chapter_number, error }) => ({ chapter_number, error })),
      remaining: total - completed - failed,
      in_library: detail.backend_chapter_count,
      notices: detail.notices,
      left_out: (await this.sync.reviews.list(this.database.read, series.mangaId)).map((review) => ({
        reason: review.reason,
        message: review.message,
        chapter_numbers: numbersOf(review),
        flag: review.reason === 'numbers_restart' ? '--numbering continuous' : '--no-guard',
      })),
    };
  }
}

function outcomeOf({ series, hasEnded, holds, stuckAt }: Standing): SeriesReport['outcome'] {
  if (!hasEnded) return stuckAt ? 'unavailable' : 'interrupted';
  if (series.status === 'idle') return 'complete';
  // Too little work may have failed for an outage to be called, but a doubt shows that it never got through.
  return holds.some(({ kind }) => kind !== 'throttle') ? 'unavailable' : 'failed';
}

function describeObstacle({ kind, reason, detail, until }: Hold): string {
  return kind === 'throttle' ? `${reason} It asks to wait until ${toIso(until)}.` : withDetail(reason, detail);
}
