import { Injectable, NotFoundException } from '@nestjs/common';
import { distinct } from '../common/lists.js';
import { Clock, toIso } from '../common/time/clock.js';
import { Database } from '../database/database.js';
import { DOWNTIME_KEY } from '../history/downtime.js';
import type { HoldPeriod } from '../history/history.entities.js';
import { historyRepository } from '../history/history.repository.js';
import { switchKeyOf } from '../history/hold-periods.js';
import { Library, publishingServices } from '../library/library.js';
import { DomainLimits } from '../limits/domain-limits.js';
import { seriesService } from '../limits/hold.entity.js';
import { Sources } from '../sources/sources.js';
import { hasTimeOfDay, SyncService } from '../sync/index.js';
import type { TimelineView } from './activity.dto.js';
import { tellTimeline } from './timeline.js';

/** Gathers what is known of a chapter, for its timeline. */
@Injectable()
export class Timelines {
  constructor(
    private readonly database: Database,
    private readonly sync: SyncService,
    private readonly sources: Sources,
    private readonly library: Library,
    private readonly limits: DomainLimits,
    private readonly clock: Clock,
  ) {}

  /** A series that a job fetched, or that has been deleted, goes by its `manga_id`. */
  async of(id: string, number: number): Promise<TimelineView> {
    const { read } = this.database;
    const [registered] = await this.sync.series.byIds(read, [id]);
    const chapter = { mangaId: registered?.mangaId ?? id.toLowerCase(), chapterNumber: number };
    const record = await this.sync.chapters.find(read, chapter);
    const steps = await historyRepository.stepsOf(read, chapter);
    const task = (await this.sync.tasks.unfinished(read, chapter.mangaId)).find((one) => one.chapterNumber === number);
    if (!record && !task && steps.length === 0) throw new NotFoundException(`Nothing is known of chapter ${number}.`);

    const now = this.clock.now();
    const wanted = task && {
      wantedAt: Date.parse(task.createdAt),
      domain: task.domain,
      startedAt: task.claimedBy === null ? null : task.triedAt,
    };
    const known = wanted ? [...steps, { ...wanted, at: now }] : steps;
    const [from, to] = [known[0]?.wantedAt ?? known[0]?.at ?? now, known.at(-1)?.at ?? now];
    const periods = new Map<string | null, HoldPeriod[]>();
    for (const domain of distinct([null, ...known.map((step) => step.domain)])) {
      const keys = await this.holdKeysFor(chapter.mangaId, domain === null ? [] : [domain]);
      periods.set(domain, await historyRepository.periodsWithin(read, keys, from, to));
    }
    const releasedAt = timeOf(record?.releasedAt);
    const isReleaseVague = releasedAt !== null && !hasTimeOfDay({ time: releasedAt });
    const { lines, summary } = tellTimeline({
      number,
      releasedAt,
      isReleaseVague,
      steps,
      periods,
      task: wanted ?? null,
      publishedAt: timeOf(record?.publishedAt),
      isInLibrary: record?.inLibrary ?? false,
      now,
    });
    return {
      steps: lines.map((line) => ({
        ...line,
        at: toIso(line.at),
        has_time_of_day: line.step !== 'released' || !isReleaseVague,
      })),
      summary,
    };
  }

  private async holdKeysFor(mangaId: string, domains: readonly string[]): Promise<string[]> {
    const limitsOf = await this.limits.ofAll(this.database.read);
    const ofSources = domains.flatMap((domain) => this.sources.servicesFor(limitsOf(domain), 'chapter'));
    const services = [...ofSources, ...publishingServices(this.library), seriesService(mangaId)];
    return [...services.map(({ key }) => key), ...domains.map(switchKeyOf), DOWNTIME_KEY];
  }
}

function timeOf(iso: string | null | undefined): number | null {
  return iso ? Date.parse(iso) : null;
}
