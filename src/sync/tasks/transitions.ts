import { Injectable, Logger } from '@nestjs/common';
import { counted } from '../../common/text/text.js';
import { backoffMs, withJitter } from '../../common/time/backoff.js';
import { Clock } from '../../common/time/clock.js';
import { Settings } from '../../config/settings.js';
import { Database } from '../../database/database.js';
import type { Transaction } from '../../database/transaction.js';
import { WriteScope } from '../../database/write-scope.js';
import { Events } from '../../events/events.js';
import { ChapterSteps } from '../../history/chapter-steps.js';
import type { StepKind } from '../../history/history.entities.js';
import { WorkSignals } from '../../runtime/work-signals.js';
import type { Archive } from '../../sources/source.js';
import { Askers } from '../askers.js';
import { questionOfShort } from '../plan/doubts/placeholders.js';
import { Reviews } from '../reviews/reviews.js';
import { hasTimeOfDay } from '../rhythm/releases.js';
import type { ChapterRecord } from '../store/chapter-record.entity.js';
import { chapterRepository } from '../store/chapter.repository.js';
import type { CommitState, Task } from '../store/task.entity.js';
import { taskRepository } from '../store/task.repository.js';
import { candidateOf, routeTo } from './candidates.js';
import { Tasks, waitingStatus } from './tasks.js';

const NO_ARCHIVE = { zipUrl: null, archiveToken: null };

/** The task has been removed, or given to someone else. Its former worker sends and stores nothing more. */
export class LostClaimError extends Error {}

/** Why an attempt ended without the chapter. */
export interface Setback {
  /** Null if the chapter is not to blame, and loses no attempt. */
  error: string | null;
  /** What it was put off for, if it loses none. */
  reason?: string;
  /** No further attempt at this source can help. */
  isFinal?: boolean;
  /** Another source might do better. */
  blamesSource?: boolean;
  dropsArchive?: boolean;
  commitState?: CommitState;
  /** What the library has staged, to go on from. */
  staged?: unknown;
}

/** Every step of a claimed task. Each is one transaction that checks the fencing token first. */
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
    private readonly reviews: Reviews,
    private readonly steps: ChapterSteps,
  ) {}

  /** Frees the domain's slot. With `goesOn` the worker keeps the task, and publishes it at once. */
  fetched(
    claimed: Task,
    { archive, holder, goesOn }: { archive: Archive; holder: string | null; goesOn: boolean },
  ): Promise<Task> {
    const place = 'url' in archive ? { zipUrl: archive.url } : { archiveToken: archive.token, archiveHolder: holder };
    const next = goesOn ? { status: 'uploading' as const } : { status: 'scraped' as const, claimedBy: null };
    return this.underClaim(claimed, (tx, task) =>
      this.tasks.change(tx, task, { ...place, ...next, pageCount: archive.pageCount }),
    );
  }

  /** The chapter is too short to be believed. It comes from its next source, or else is asked about. */
  foundShort(claimed: Task, pageCount: number): Promise<void> {
    return this.underClaim(claimed, async (tx, task) => {
      const { url, seriesUrl, title } = candidateOf(task);
      const isHeld = !task.hasFallback && !task.replaces;
      await chapterRepository.noteShort(tx, task, url, pageCount, isHeld);
      await this.noteStep(tx, task, isHeld ? 'held' : 'failed', `It has only ${counted(pageCount, 'page')}.`);
      if (task.hasFallback) {
        return this.wait(tx, task, 0, { ...routeTo(task.candidates, task.candidateIndex + 1), retryCount: 0 });
      }
      await this.tasks.remove(tx, task);
      const entry = { url, seriesUrl, title, number: task.chapterNumber };
      if (isHeld) await this.reviews.ask(tx, task, [{ ...questionOfShort(entry, pageCount), entries: [entry] }]);
    });
  }

  /** Stored before the commit is sent, so that whoever takes over after a crash knows to check the library first. */
  committing(claimed: Task): Promise<Task> {
    return this.underClaim(claimed, (tx, task) =>
      this.tasks.change(tx, task, { commitState: task.replaces ? 'none' : 'sent', staged: null }),
    );
  }

  /** Two checks have not found what was sent. Gives the task if the chapter may be tried again. */
  commitLapsed(claimed: Task): Promise<Task | null> {
    return this.underClaim(claimed, async (tx, stored) => {
      const task = await this.tasks.change(tx, stored, { commitState: 'none' });
      if (task.retryCount <= this.settings.maxTaskRetries && !task.isAbandoned) return task;
      await this.fail(tx, task);
      return null;
    });
  }

  arrived(claimed: Task, status: 'completed' | 'skipped', libraryId: string): Promise<void> {
    return this.underClaim(claimed, (tx, task) => this.finish(tx, task, status, libraryId));
  }

  setBack(claimed: Task, setback: Setback): Promise<void> {
    return this.underClaim(claimed, async (tx, stored) => {
      const { error, commitState = stored.commitState } = setback;
      const task = await this.tasks.change(tx, stored, {
        commitState,
        staged: setback.staged ?? null,
        error: error ?? stored.error,
        ...(setback.dropsArchive && NO_ARCHIVE),
      });
      await this.noteStep(tx, task, error === null ? 'postponed' : 'failed', error ?? setback.reason);
      if (task.isAbandoned && commitState === 'none') await this.tasks.remove(tx, task);
      else if (error === null) await this.wait(tx, task, commitState === 'unseen' ? this.settings.retryDelayMs : 0);
      else await this.useAttempt(tx, task, setback);
    });
  }

  /** Throws if the claim has been lost. For the moment before something is sent that cannot be taken back. */
  async confirm(claimed: Task): Promise<void> {
    if (!(await taskRepository.isStillClaimed(this.database.read, claimed))) throw new LostClaimError();
  }

  /** Takes back what a worker that has died was running; every claim, if none is named. */
  takeBack(claimedBy?: string): Promise<void> {
    return this.database.write(async (tx) => {
      await tx.lockSeries(await taskRepository.running(tx, { claimedBy }));
      for (const task of await taskRepository.running(tx, { claimedBy })) {
        await this.noteStep(tx, task, 'postponed', 'Its worker stopped.');
        await this.wait(tx, task, 0);
        tx.afterCommit(() => this.signals.emit('revoked', task.id));
      }
    }, WriteScope.claims('chapters'));
  }

  /** Ends a task whose chapter is in the library. */
  async finish(tx: Transaction, unfinished: Task, status: 'completed' | 'skipped', libraryId: string): Promise<void> {
    const task = await this.tasks.change(tx, unfinished, {
      status,
      claimedBy: null,
      commitState: 'none',
      error: null,
      archiveToken: null,
    });
    const candidate = candidateOf(task);
    const before = await chapterRepository.recordArrival(tx, task, candidate, libraryId, this.clock.nowIso());
    if (status === 'completed') {
      const chapter = { chapter_number: task.chapterNumber, chapter_title: candidate.title };
      await this.events.emit(tx, 'chapter.published', {
        manga_id: task.mangaId,
        series_title: task.seriesTitle,
        ...chapter,
      });
      await this.noteStep(tx, task, 'published');
      tx.afterCommit(() => this.logger.log(`Published ${nameOf(task)}.`, fieldsOf(task)));
    }
    await this.announceEnd(tx, task, status, before);
  }

  private async useAttempt(tx: Transaction, task: Task, { isFinal, blamesSource }: Setback): Promise<void> {
    const { maxTaskRetries, retryDelayMs } = this.settings;
    const retryCount = task.retryCount + 1;
    const delayMs = withJitter(backoffMs(retryDelayMs, retryCount), 0.25);
    // Even after its last attempt, a commit that may yet take effect is checked for once more.
    const awaitsCheck = task.commitState === 'unseen' && task.retryCount <= maxTaskRetries;
    if (awaitsCheck || (!isFinal && retryCount <= maxTaskRetries)) {
      await this.wait(tx, task, awaitsCheck ? Math.max(delayMs, retryDelayMs) : delayMs, { retryCount });
      tx.afterCommit(() =>
        this.logger.warn(`An attempt at ${nameOf(task)} failed. ${task.error ?? ''}`, fieldsOf(task)),
      );
    } else if (blamesSource && task.hasFallback) {
      await this.wait(tx, task, 0, {
        ...routeTo(task.candidates, task.candidateIndex + 1),
        ...NO_ARCHIVE,
        retryCount: 0,
      });
      tx.afterCommit(() =>
        this.logger.warn(`Going on to the next source of ${nameOf(task)}. ${task.error ?? ''}`, fieldsOf(task)),
      );
    } else {
      await this.fail(tx, task);
    }
  }

  private async wait(tx: Transaction, task: Task, delayMs: number, changes: Partial<Task> = {}): Promise<void> {
    await this.tasks.change(tx, task, {
      ...changes,
      status: waitingStatus({ ...task, ...changes }),
      claimedBy: null,
      claim: task.claim + 1,
      readyAt: delayMs > 0 ? this.clock.now() + delayMs : 0,
    });
  }

  private async fail(tx: Transaction, running: Task): Promise<void> {
    if (running.isAbandoned) return this.tasks.remove(tx, running);
    const retryCount = Math.min(running.retryCount, this.settings.maxTaskRetries);
    const task = await this.tasks.change(tx, running, {
      status: 'failed',
      claimedBy: null,
      archiveToken: null,
      retryCount,
    });
    await this.steps.note(tx, task, 'gave_up', { cause: task.error });
    tx.afterCommit(() => this.logger.error(`Gave up on ${nameOf(task)}. ${task.error ?? ''}`, fieldsOf(task)));
    await this.announceEnd(tx, task, 'failed');
  }

  private async announceEnd(
    tx: Transaction,
    task: Task,
    outcome: 'completed' | 'skipped' | 'failed',
    before?: ChapterRecord,
  ): Promise<void> {
    const isNew = before?.inLibrary === false;
    // A chapter that arrived under its first claim left nothing, and a fleet is spared the message.
    if (outcome !== 'completed' || task.claim > 1) this.tasks.discardKeptPages(tx, task);
    const waitedMs = this.clock.now() - Date.parse(task.createdAt);
    await this.events.emit(tx, 'chapter.ended', {
      manga_id: task.mangaId,
      outcome,
      waited_ms: waitedMs,
      since_release_ms: outcome === 'completed' && isNew ? msSinceRelease(before, this.clock.now()) : undefined,
    });
    for (const asker of this.askers.all) await asker.taskEnded?.(tx, task, isNew);
  }

  private noteStep(tx: Transaction, task: Task, kind: StepKind, cause?: string): Promise<void> {
    const times = { wantedAt: Date.parse(task.createdAt), startedAt: task.triedAt || null };
    return this.steps.note(tx, task, kind, { ...times, domain: task.domain, cause });
  }

  /** Runs `step` on the task as it is stored, unless its fencing token has moved on. */
  private underClaim<Result>(claimed: Task, step: (tx: Transaction, task: Task) => Promise<Result>): Promise<Result> {
    return this.database.write(async (tx) => {
      const task = await taskRepository.byId(tx, claimed.id);
      if (task?.claim !== claimed.claim || task.claimedBy === null) throw new LostClaimError();
      return step(tx, task);
    }, WriteScope.series(claimed.mangaId));
  }
}

function nameOf({ chapterNumber, seriesTitle }: Task): string {
  return `chapter ${chapterNumber} of ${seriesTitle}`;
}

function fieldsOf({ mangaId, chapterNumber, domain }: Task): object {
  return { manga_id: mangaId, chapter: chapterNumber, domain };
}

/** Undefined for the backlog, and where the source gives only a day. */
function msSinceRelease({ isRelease, releasedAt }: ChapterRecord, now: number): number | undefined {
  const time = Date.parse(releasedAt ?? '');
  return isRelease && time <= now && hasTimeOfDay({ time }) ? now - time : undefined;
}
