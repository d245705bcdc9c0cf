import { Injectable } from '@nestjs/common';
import { Clock, earliest } from '../../common/time/clock.js';
import { Settings } from '../../config/settings.js';
import { Database } from '../../database/database.js';
import type { Transaction } from '../../database/transaction.js';
import { WriteScope } from '../../database/write-scope.js';
import { domainRepository } from '../../limits/domain.repository.js';
import { Holds } from '../../limits/holds.js';
import type { Claim, Outlook, Work } from '../dispatch/work.js';
import { laneRepository } from '../store/lane.repository.js';
import type { Task } from '../store/task.entity.js';
import { taskRepository } from '../store/task.repository.js';
import { bestOf, ChapterSchedule, type Offer } from './chapter-schedule.js';
import { Pipeline } from './pipeline.js';
import { Tasks } from './tasks.js';
import { Transitions } from './transitions.js';

/** Keeps turns in order when several are taken within one millisecond. */
const TURN_STEP_MS = 0.001;
/** A domain's room may be more than it has chapters for, so an outlook promises only a few. */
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

  async outlook(): Promise<Outlook> {
    const { offers, nextAt } = await this.schedule.offers(this.database.read, this.slots, true);
    const counts = offers.map((offer) =>
      offer.stage === 'fetch' ? Math.min(offer.room, MAX_STARTABLE_PER_DOMAIN) : 1,
    );
    return { startable: counts.reduce((sum, count) => sum + count, 0), nextAt };
  }

  claim(limit: number, claimant: string): ReturnType<Work['claim']> {
    return this.database.write(async (tx) => {
      const claims: Claim[] = [];
      const first = await this.schedule.offers(tx, limit);
      let { offers, nextAt } = first;
      for (let offer = bestOf(offers); offer && claims.length < limit; offer = bestOf(offers)) {
        offers = offers.filter((other) => other !== offer);
        const claim = await this.take(tx, offer, claimant);
        if (claim) claims.push(claim);
        // A probe opens its circuit breakers again, which changes every other offer.
        if (offer.probes.length > 0 || first.isReopening) return { claims, nextAt: this.clock.now() };
        if (offer.stage === 'publish' || claims.length === limit) continue;
        const next = await this.schedule.nextFrom(tx, offer.domain);
        if (claim) offers.push(...next.offers);
        nextAt = earliest(nextAt, next.nextAt, claim ? null : this.clock.now());
      }
      return { claims, nextAt };
    }, WriteScope.claims(this.kind));
  }

  async claimants(): Promise<string[]> {
    return (await taskRepository.running(this.database.read)).flatMap(({ claimedBy }) => claimedBy ?? []);
  }

  takeBack(claimant?: string): Promise<void> {
    return this.transitions.takeBack(claimant);
  }

  private async take(tx: Transaction, offer: Offer, claimant: string): Promise<Claim | null> {
    const [waiting, now] = [await this.lockedTask(tx, offer), this.clock.now()];
    const status = offer.stage === 'fetch' ? 'scraping' : 'uploading';
    const task =
      waiting &&
      (await this.tasks.change(tx, waiting, { status, claim: waiting.claim + 1, claimedBy: claimant, triedAt: now }));
    if (offer.stage === 'fetch') {
      // At once, since the next offer of this transaction depends on it.
      await laneRepository.settle(tx, offer, now, now + (this.turnsTaken++ % 1000) * TURN_STEP_MS);
      if (task) await domainRepository.changeGate(tx, task.domain, { lastClaimAt: now });
    }
    if (!task) return null;
    const probing = await this.holds.takeProbes(tx, offer.probes, 'chapter');
    return { id: task.id, run: (signal) => this.pipeline.run(task, probing, signal) };
  }

  /** Read again under the series' lock, since on PostgreSQL it may have changed since it was offered. */
  private async lockedTask(tx: Transaction, offer: Offer): Promise<Task | null> {
    const { mangaId } = offer.stage === 'fetch' ? offer : offer.task;
    await tx.lock(WriteScope.series(mangaId));
    if ((await this.holds.snapshot(tx)).heldMangaIds().includes(mangaId)) return null;
    if (offer.stage === 'fetch') return taskRepository.nextIn(tx, offer, this.clock.now(), offer.probes.length > 0);
    const task = await taskRepository.byId(tx, offer.task.id);
    return task?.status === 'scraped' ? task : null;
  }
}
