import { Injectable } from '@nestjs/common';
import { ascending } from '../common/lists.js';
import { PRODUCT_VERSION } from '../common/product.js';
import { Clock, DAY_MS, dayOf, MINUTE_MS, SECOND_MS, toIso } from '../common/time/clock.js';
import { Settings } from '../config/settings.js';
import { Database } from '../database/database.js';
import type { Transaction } from '../database/transaction.js';
import { Events } from '../events/events.js';
import { QueueCounts } from '../health/queue-counts.js';
import { ServiceStates } from '../health/service-states.js';
import { countFinishing } from '../jobs/finishing.js';
import { BookIndex } from '../library/folder/book-index.js';
import { DiskSpace } from '../library/folder/disk-space.js';
import { Library } from '../library/library.js';
import { Pause } from '../limits/pause.js';
import { Pruning } from '../runtime/pruning.js';
import { SiteProfiles } from '../sources/html/profiles/site-profiles.js';
import { progressOf, type Series, SyncService } from '../sync/index.js';
import { Watches } from '../watch/watches.js';
import { dailyCountRepository } from './daily-count.repository.js';
import type { DamagedSeries, DayCount, Overview, SyncingSeries } from './overview.dto.js';
import { ReleaseDelays } from './release-delays.js';
import { RunningJobs } from './running-jobs.js';

const DAYS_SHOWN = 30;
const DAYS_KEPT = 400;
const SERIES_SHOWN = 20;
const PACE_WINDOW_MS = 5 * MINUTE_MS;

/** All that an operator needs at a glance, in one reply. */
@Injectable()
export class OverviewService {
  constructor(
    private readonly database: Database,
    private readonly counts: QueueCounts,
    private readonly states: ServiceStates,
    private readonly library: Library,
    private readonly books: BookIndex,
    private readonly disk: DiskSpace,
    private readonly profiles: SiteProfiles,
    private readonly pause: Pause,
    private readonly clock: Clock,
    private readonly settings: Settings,
    private readonly sync: SyncService,
    private readonly runningJobs: RunningJobs,
    private readonly releaseDelays: ReleaseDelays,
    private readonly watches: Watches,
    events: Events,
    pruning: Pruning,
  ) {
    dailyCountRepository.pruneWith(pruning, () => dayOf(clock.now() - DAYS_KEPT * DAY_MS));
    events.observe('chapter.ended', async (tx, { outcome }) => outcome !== 'skipped' && this.countToday(tx, outcome));
  }

  async get(): Promise<Overview> {
    const { series, chapters, series_needing_attention, series_lacking_chapters, open_reviews } =
      await this.counts.get();
    const { services, domains } = await this.states.list();
    const [{ read }, paused, jobs] = [this.database, await this.pause.isPaused(), await this.runningJobs.list()];
    const space = this.library.keepsBooks ? await this.disk.measure() : null;
    return {
      version: PRODUCT_VERSION,
      library: this.library.kind,
      needs_manga_id: this.library.needsMangaId,
      disk_free_bytes: space?.freeBytes ?? null,
      disk_total_bytes: space?.totalBytes ?? null,
      is_fleet: this.settings.databaseUrl !== undefined,
      paused,
      series,
      series_needing_attention,
      series_lacking_chapters,
      open_reviews,
      chapters_waiting: chapters.pending + chapters.scraping + chapters.scraped + chapters.uploading,
      chapters_failed: chapters.failed,
      chapters_failed_in_jobs: chapters.failed > 0 ? await this.sync.tasks.countFailedInJobs(read) : 0,
      finishing: paused ? await countFinishing(read, this.sync) : 0,
      job_count: await this.runningJobs.countAll(),
      jobs,
      syncing: await this.syncing(),
      damaged: await this.damaged(),
      days: await this.days(),
      release_delays: await this.releaseDelays.bands(),
      failing_watches: (await this.watches.all())
        .filter(({ isFailing }) => isFailing)
        .map(({ domain }) => domain)
        .sort(),
      services,
      held_domains: domains,
      profile_problems: this.profiles.problems.map(({ file, message }) => `${file}: ${message}`),
    };
  }

  private async countToday(tx: Transaction, outcome: 'completed' | 'failed'): Promise<void> {
    const today = {
      day: dayOf(this.clock.now()),
      published: Number(outcome === 'completed'),
      failed: Number(outcome === 'failed'),
    };
    await dailyCountRepository.add(tx, today);
  }

  private async days(): Promise<DayCount[]> {
    const days = Array.from({ length: DAYS_SHOWN }, (_, index) =>
      dayOf(this.clock.now() - (DAYS_SHOWN - 1 - index) * DAY_MS),
    );
    const counts = await dailyCountRepository.ofDays(this.database.read, days);
    return days.map((day) => counts.find((count) => count.day === day) ?? { day, published: 0, failed: 0 });
  }

  private async syncing(): Promise<SyncingSeries[]> {
    const { read } = this.database;
    const found = await this.sync.series.list(
      read,
      { status: 'syncing' },
      { orderBy: ['updatedAt DESC'], limit: SERIES_SHOWN },
    );
    const running = await this.sync.tasks.running(read);
    const reasons = await this.sync.reasonsToWait(found.map(({ mangaId }) => mangaId));
    return Promise.all(
      found.map(async (series) => ({
        id: series.id,
        series_title: series.seriesTitle,
        sync_progress: progressOf(series),
        chapters_in_flight: ascending(
          running.filter(({ mangaId }) => mangaId === series.mangaId).map((task) => task.chapterNumber),
        ),
        seconds_left: await this.secondsLeft(series),
        waiting_for: reasons.get(series.mangaId) ?? null,
      })),
    );
  }

  private async damaged(): Promise<DamagedSeries[]> {
    const counts = await this.books.damageCounts();
    const mangaIds = [...counts.keys()].slice(0, SERIES_SHOWN);
    const found = await this.sync.series.byMangaIds(this.database.read, mangaIds);
    return found.map(({ id, seriesTitle, mangaId }) => ({
      id,
      series_title: seriesTitle,
      damaged_files: counts.get(mangaId) ?? 0,
    }));
  }

  private async secondsLeft(series: Series): Promise<number | null> {
    const now = this.clock.now();
    const recent = await this.sync.chapters.publishedSince(
      this.database.read,
      series.mangaId,
      toIso(now - PACE_WINDOW_MS),
    );
    if (recent.firstAt === null || recent.count < 2) return null;
    const { total, completed, failed } = progressOf(series);
    const msEach = (now - Date.parse(recent.firstAt)) / (recent.count - 1);
    return Math.ceil(((total - completed - failed) * msEach) / SECOND_MS);
  }
}
