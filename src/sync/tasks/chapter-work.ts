import { Injectable } from '@nestjs/common';
import { Clock, earliest } from '../../common/time/clock.js';
import { Settings } from '../../config/settings.js';
import { Database } from '../../database/database.js';
import { sql } from '../../database/sql.js';
import type { Transaction } from '../../database/transaction.js';
import { Holds } from '../../limits/holds.js';
import type { Claim, Outlook, Work } from '../dispatch/work.js';
import { bestOf, ChapterSchedule, type Offer } from './chapter-schedule.js';
import { refreshLane } from './lanes.js';
import { Pipeline } from './pipeline.js';
import { IS_RUNNING, Task } from './task.entity.js';
import { Tasks } from './tasks.js';
import { Transitions } from './transitions.js';

/** Keeps turns in order when several are taken within one millisecond. */
const TURN_STEP_MS = 0.001;
/** A domain's room may be more than it has chapters for, so a look promises only a few. */
const MAX_STARTABLE_PER_DOMAIN = 3;

/** Turns the schedule's offers into claims. */
@Injectable()
export class ChapterWork implements Work {
  readonly kind = 'chapters';
  readonly slots: number;
  private turnsTaken = 0;

  constructor(
    private readonly database: Database,
    private readonly schedule: ChapterSchedule,
    private readonly pipeline: Pipeline,
    private readonly tasks: Tasks,
    private readonly transitions: Transitions,
    private readonly holds: Holds,
    private readonly clock: Clock,
    settings: Settings,
  ) {
    this.slots = settings.chapterSlots;
  }

  async look(): Promise<Outlook> {
    const { offers, nextAt } = await this.schedule.offers(this.database.read, this.slots);
    const counts = offers.map((offer) =>
      offer.stage === 'fetch' ? Math.min(offer.room, MAX_STARTABLE_PER_DOMAIN) : 1,
    );
    return { startable: counts.reduce((sum, count) => sum + count, 0), nextAt };
  }

  claim(limit: number, holder: string): ReturnType<Work['claim']> {
    return this.database.write(async (tx) => {
      const claims: Claim[] = [];
      let { offers, nextAt } = await this.schedule.offers(tx, limit);
      for (let offer = bestOf(offers); offer && claims.length < limit; offer = bestOf(offers)) {
        offers = offers.filter((other) => other !== offer);
        const claim = await this.take(tx, offer, holder);
        if (claim) claims.push(claim);
        // A probe closes its outages again, which changes every other offer.
        if (offer.probes.length > 0) return { claims, nextAt: this.clock.now() };
        if (offer.stage === 'publish' || claims.length === limit) continue;
        const next = await this.schedule.nextFrom(tx, offer.domain);
        if (claim) offers.push(...next.offers);
        nextAt = earliest(nextAt, next.nextAt, claim ? null : this.clock.now());
      }
      return { claims, nextAt };
    }, this.kind);
  }

  async holders(): Promise<string[]> {
    return (await this.database.read.find(Task, IS_RUNNING)).flatMap(({ claimedBy }) => claimedBy ?? []);
  }

  takeBack(holder?: string): Promise<void> {
    return this.transitions.takeBack(holder);
  }

  private async take(tx: Transaction, offer: Offer, holder: string): Promise<Claim | null> {
    const task = await this.lockedTask(tx, offer);
    const now = this.clock.now();
    if (task) {
      const status = offer.stage === 'fetch' ? 'scraping' : 'uploading';
      await this.tasks.change(tx, task, { status, claim: task.claim + 1, claimedBy: holder, triedAt: now });
    }
    if (offer.stage === 'fetch') await refreshLane(tx, offer, now, now + (this.turnsTaken++ % 1000) * TURN_STEP_MS);
    if (!task) return null;
    if (offer.stage === 'fetch') {
      await tx.run(sql`UPDATE domain_gates SET last_claim_at = ${now} WHERE domain = ${task.domain}`);
    }
    const probing = await this.holds.takeProbes(tx, offer.probes, 'chapter');
    return { id: task.id, run: (signal) => this.pipeline.run(task, probing, signal) };
  }

  /** Read again under the series' lock, since on PostgreSQL it may have changed since it was offered. */
  private async lockedTask(tx: Transaction, offer: Offer): Promise<Task | null> {
    const { mangaId } = offer.stage === 'fetch' ? offer : offer.task;
    await tx.lock(mangaId);
    if ((await this.holds.snapshot(tx)).heldMangaIds().includes(mangaId)) return null;
    if (offer.stage === 'fetch') return this.schedule.taskFor(tx, offer);
    return tx.findOne(Task, sql`id = ${offer.task.id} AND status = 'scraped'`);
  }
}
