import { Injectable, Logger } from '@nestjs/common';
import { backoffMs, withJitter } from '../../common/time/backoff.js';
import { Clock } from '../../common/time/clock.js';
import { WorkSignals } from '../../common/work/work-signals.js';
import { Settings } from '../../config/settings.js';
import { Database } from '../../database/database.js';
import { sql } from '../../database/sql.js';
import type { Transaction } from '../../database/transaction.js';
import { Events } from '../../events/events.js';
import type { Archive } from '../../sources/source.js';
import { Askers } from '../askers.js';
import { recordArrival } from '../chapters/chapter-records.js';
import { candidateOf, routeTo } from './candidates.js';
import { type CommitState, IS_RUNNING, Task } from './task.entity.js';
import { Tasks, waitingStatus } from './tasks.js';

const NO_ARCHIVE = { zipUrl: null, archiveToken: null };

/** The task has been removed, or given to someone else. Its former holder sends and stores nothing more. */
export class LostClaimError extends Error {}

/** Why an attempt ended without the chapter. */
export interface Setback {
  /** Null if the chapter is not to blame, and loses no attempt. */
  error: string | null;
  /** No further attempt at this source can help. */
  isFinal?: boolean;
  /** Another source might do better. */
  blamesSource?: boolean;
  dropsArchive?: boolean;
  commitState?: CommitState;
}

/** Every step of a claimed task. Each is one transaction that checks the claim, and updates the task and its askers. */
@Injectable()
export class Transitions {
  private readonly logger = new Logger('Chapters');

  constructor(
    private readonly database: Database,
    private readonly tasks: Tasks,
    private readonly askers: Askers,
    private readonly events: Events,
    private readonly clock: Clock,
    private readonly settings: Settings,
    private readonly signals: WorkSignals,
  ) {}

  /** Frees the domain's slot. With `goesOn` the holder keeps the task, and publishes it at once. */
  fetched(
    held: Task,
    { archive, holder, goesOn }: { archive: Archive; holder: string | null; goesOn: boolean },
  ): Promise<void> {
    const place = 'url' in archive ? { zipUrl: archive.url } : { archiveToken: archive.token, archiveHolder: holder };
    const next = goesOn ? { status: 'uploading' as const } : { status: 'scraped' as const, claimedBy: null };
    return this.underClaim(held, async (tx, task) => {
      await this.tasks.change(tx, task, { ...place, ...next, pageCount: archive.pageCount });
      tx.afterCommit(() => this.signals.emit('chapters'));
    });
  }

  /** Stored before the commit is sent, so that whoever takes over after a crash knows to look first. */
  committing(held: Task): Promise<void> {
    return this.underClaim(held, (tx, task) =>
      this.tasks.change(tx, task, { commitState: task.replaces ? 'none' : 'sent' }),
    );
  }

  /** Two looks have not found what was sent. Says whether the chapter may be tried again. */
  async commitLapsed(held: Task): Promise<boolean> {
    return this.underClaim(held, async (tx, task) => {
      const isExhausted = task.retryCount > this.settings.maxTaskRetries;
      await this.tasks.change(tx, task, { commitState: 'none' });
      if (isExhausted || task.isAbandoned) await this.fail(tx, task);
      return !isExhausted && !task.isAbandoned;
    });
  }

  arrived(held: Task, status: 'completed' | 'skipped', libraryId: string): Promise<void> {
    return this.underClaim(held, async (tx, task) => {
      await this.finish(tx, task, status, libraryId);
      await this.askers.reconcile(tx, task.mangaId);
    });
  }

  setBack(held: Task, setback: Setback): Promise<void> {
    return this.underClaim(held, async (tx, task) => {
      const { error, commitState = task.commitState } = setback;
      const lane = { ...task };
      await this.tasks.change(tx, task, {
        commitState,
        error: error ?? task.error,
        ...(setback.dropsArchive && NO_ARCHIVE),
      });
      if (task.isAbandoned && commitState === 'none') await this.forget(tx, task);
      else if (error === null) await this.wait(tx, task, commitState === 'unseen' ? this.settings.retryDelayMs : 0);
      else await this.useAttempt(tx, task, setback);
      await this.tasks.refresh(tx, [lane, task]);
    });
  }

  /** Throws if the claim has been lost. For the moment before something is sent that cannot be taken back. */
  async confirm({ id, claim }: Task): Promise<void> {
    if (!(await this.database.read.exists(Task, sql`id = ${id} AND claim = ${claim} AND ${IS_RUNNING}`))) {
      throw new LostClaimError();
    }
  }

  /** Takes back what a holder that has died was running; every claim, if no holder is named. */
  takeBack(holder?: string): Promise<void> {
    return this.database.write(async (tx) => {
      const tasks = await tx.find(Task, sql`${IS_RUNNING} AND ${holder ? sql`claimed_by = ${holder}` : sql`TRUE`}`);
      for (const task of tasks) {
        await this.wait(tx, task, 0);
        tx.afterCommit(() => this.signals.emit('revoked', task.id));
      }
      await this.tasks.refresh(tx, tasks);
    });
  }

  /** Ends a task whose chapter is in the library. The caller reconciles the askers. */
  async finish(tx: Transaction, task: Task, status: 'completed' | 'skipped', libraryId: string): Promise<void> {
    await this.tasks.change(tx, task, {
      status,
      claimedBy: null,
      commitState: 'none',
      error: null,
      archiveToken: null,
    });
    const isNew = await recordArrival(tx, task, libraryId, this.clock.nowIso());
    if (status === 'completed') {
      const chapter = { chapter_number: task.chapterNumber, chapter_title: candidateOf(task).title };
      await this.events.emit(tx, 'chapter.published', {
        manga_id: task.mangaId,
        series_title: task.seriesTitle,
        ...chapter,
      });
      tx.afterCommit(() => this.logger.log(`Published ${nameOf(task)}.`));
    }
    await this.announceEnd(tx, task, status, isNew);
  }

  private async useAttempt(tx: Transaction, task: Task, { isFinal, blamesSource }: Setback): Promise<void> {
    const { maxTaskRetries, retryDelayMs } = this.settings;
    const retryCount = task.retryCount + 1;
    const delayMs = withJitter(backoffMs(retryDelayMs, retryCount), 0.25);
    // Even after its last attempt, a commit that may yet take effect is looked for once more.
    const awaitsLook = task.commitState === 'unseen' && task.retryCount <= maxTaskRetries;
    if (awaitsLook || (!isFinal && retryCount <= maxTaskRetries)) {
      await this.tasks.change(tx, task, { retryCount });
      await this.wait(tx, task, awaitsLook ? Math.max(delayMs, retryDelayMs) : delayMs);
      tx.afterCommit(() => this.logger.warn(`An attempt at ${nameOf(task)} failed. ${task.error ?? ''}`));
    } else if (blamesSource && task.hasFallback) {
      await this.tasks.change(tx, task, {
        ...routeTo(task.candidates, task.candidateIndex + 1),
        ...NO_ARCHIVE,
        retryCount: 0,
      });
      await this.wait(tx, task, 0);
    } else {
      await this.fail(tx, task);
    }
  }

  private wait(tx: Transaction, task: Task, delayMs: number): Promise<void> {
    const readyAt = delayMs > 0 ? this.clock.now() + delayMs : 0;
    return this.tasks.change(tx, task, {
      status: waitingStatus(task),
      claimedBy: null,
      claim: task.claim + 1,
      readyAt,
    });
  }

  private async fail(tx: Transaction, task: Task): Promise<void> {
    if (task.isAbandoned) return this.forget(tx, task);
    const retryCount = Math.min(task.retryCount, this.settings.maxTaskRetries);
    await this.tasks.change(tx, task, { status: 'failed', claimedBy: null, archiveToken: null, retryCount });
    tx.afterCommit(() => this.logger.error(`Gave up on ${nameOf(task)}. ${task.error ?? ''}`));
    await this.announceEnd(tx, task, 'failed', false);
    await this.askers.reconcile(tx, task.mangaId);
  }

  /** A job may have been counting an abandoned task as open. */
  private async forget(tx: Transaction, task: Task): Promise<void> {
    await this.tasks.remove(tx, task);
    await this.askers.reconcile(tx, task.mangaId);
  }

  private async announceEnd(
    tx: Transaction,
    task: Task,
    outcome: 'completed' | 'skipped' | 'failed',
    isNew: boolean,
  ): Promise<void> {
    // A chapter that arrived under its first claim left nothing, and a fleet is spared the message.
    if (outcome !== 'completed' || task.claim > 1) this.tasks.discardKeptPages(tx, task);
    const waitedMs = this.clock.now() - Date.parse(task.createdAt);
    await this.events.emit(tx, 'chapter.ended', { manga_id: task.mangaId, outcome, waited_ms: waitedMs });
    for (const asker of this.askers.all) await asker.taskEnded?.(tx, task, isNew);
    tx.afterCommit(() => this.signals.emit('chapters'));
  }

  /** `held` is brought up to date once the step is stored. */
  private underClaim<Result>(held: Task, step: (tx: Transaction, task: Task) => Promise<Result>): Promise<Result> {
    return this.database.write(async (tx) => {
      const task = await tx.findOne(Task, sql`id = ${held.id}`);
      if (task?.claim !== held.claim || task.claimedBy === null) throw new LostClaimError();
      tx.afterCommit(() => Object.assign(held, task, { claim: held.claim }));
      return step(tx, task);
    }, held.mangaId);
  }
}

function nameOf({ chapterNumber, seriesTitle }: Task): string {
  return `chapter ${chapterNumber} of ${seriesTitle}`;
}
