import { Injectable } from '@nestjs/common';
import { distinct } from '../../common/lists.js';
import type { Service } from '../../common/service-error.js';
import { SECOND_MS } from '../../common/time/clock.js';
import { Database } from '../../database/database.js';
import { sql } from '../../database/sql.js';
import { Library } from '../../library/library.js';
import { DomainLimits } from '../../limits/domain-limits.js';
import { describeHold, describeInactive, type HoldSnapshot } from '../../limits/hold-snapshot.js';
import { seriesService, type WorkKind } from '../../limits/hold.entity.js';
import { Holds } from '../../limits/holds.js';
import { Sources } from '../../sources/sources.js';
import { ChapterSchedule } from '../tasks/chapter-schedule.js';
import { IS_RUNNING } from '../tasks/task.entity.js';

/** A shorter delay between chapters is the normal pace, not something that holds a series up. */
const NOTABLE_DELAY_MS = 10 * SECOND_MS;

interface Wait {
  manga_id: string;
  domain: string;
  state: 'scan' | 'pending' | 'scraped' | 'running';
}

/** Says what holds up the work on a series. */
@Injectable()
export class WaitingReasons {
  constructor(
    private readonly database: Database,
    private readonly holds: Holds,
    private readonly limits: DomainLimits,
    private readonly sources: Sources,
    private readonly library: Library,
    private readonly schedule: ChapterSchedule,
  ) {}

  /** By `manga_id`, for those that are held up. */
  async of(mangaIds: readonly string[]): Promise<Map<string, string>> {
    const reasons = new Map<string, string>();
    const waits = await this.waitsOf(mangaIds);
    if (waits.length === 0) return reasons;
    const holds = await this.holds.snapshot(this.database.read);
    for (const mangaId of mangaIds) {
      const own = waits.filter((wait) => wait.manga_id === mangaId);
      const isMoving = own.some(({ state }) => state === 'running');
      const sentences: string[] = [];
      for (const wait of own) sentences.push(...(await this.explain(wait, holds, isMoving)));
      if (sentences.length > 0) reasons.set(mangaId, distinct(sentences).join(' '));
    }
    return reasons;
  }

  private waitsOf(mangaIds: readonly string[]): Promise<Wait[]> {
    const among = sql`manga_id IN (${mangaIds})`;
    return this.database.read.rows<Wait>(sql`
      SELECT manga_id, domain, 'scan' AS state FROM scans WHERE ${among} AND is_running = FALSE
      UNION SELECT manga_id, domain, 'pending' FROM lanes WHERE ${among}
      UNION SELECT manga_id, domain, 'scraped' FROM manga_sync_tasks WHERE status = 'scraped' AND ${among}
      UNION SELECT manga_id, domain, 'running' FROM manga_sync_tasks WHERE ${IS_RUNNING} AND ${among}`);
  }

  private async explain(
    { manga_id: mangaId, domain, state }: Wait,
    holds: HoldSnapshot,
    isMoving: boolean,
  ): Promise<string[]> {
    const libraryServices: Service[] =
      state === 'scan' ? this.library.services.read : [...this.schedule.libraryServices, seriesService(mangaId)];
    const sentences = holds.on(libraryServices).map(describeHold);
    if (state === 'scraped' || state === 'running') return sentences;

    const work: WorkKind = state === 'scan' ? 'scan' : 'chapter';
    const limits = await this.limits.of(this.database.read, domain);
    sentences.push(...holds.on(this.sources.servicesFor(limits, work)).map(describeHold));
    if (!limits.isActive) return [...sentences, describeInactive(domain)];
    const isPaced = work === 'chapter' && !isMoving && limits.delayBetweenChaptersMs >= NOTABLE_DELAY_MS;
    if (!isPaced || sentences.length > 0) return sentences;
    return [`${domain} allows one chapter every ${limits.delayBetweenChaptersMs / SECOND_MS} s.`];
  }
}
