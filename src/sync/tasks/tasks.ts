import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import { Clock } from '../../common/time/clock.js';
import { Settings } from '../../config/settings.js';
import type { Transaction } from '../../database/transaction.js';
import { ChapterSteps } from '../../history/chapter-steps.js';
import type { Candidate } from '../../model/chapter.js';
import { WorkSignals } from '../../runtime/work-signals.js';
import { Askers } from '../askers.js';
import { firstReadyAt } from '../dispatch/enqueue-delay.js';
import type { Task } from '../store/task.entity.js';
import { taskRepository } from '../store/task.repository.js';
import { hasNewUrl, routeTo, urlsOf } from './candidates.js';

/** Rounds in which a failed chapter gets fresh attempts unasked. */
export const HEALING_ROUNDS = 3;

export interface WantedChapter {
  number: number;
  weight: number;
  candidates: Candidate[];
  rank: number;
}

export interface Want {
  mangaId: string;
  seriesTitle: string;
  /** Set if it is the registered series that asks. */
  seriesId?: string;
  /** New tasks wait until the asker opens them. */
  reserve?: boolean;
  /** A person asked, so a failed chapter gets fresh attempts however many rounds it has had. */
  insist?: boolean;
  replace?: boolean;
}

/** How askers make, revive and give up tasks. */
@Injectable()
export class Tasks {
  private readonly signalChapters = (): void => void this.signals.emit('chapters');

  constructor(
    private readonly askers: Askers,
    private readonly clock: Clock,
    private readonly settings: Settings,
    private readonly signals: WorkSignals,
    private readonly steps: ChapterSteps,
  ) {}

  /** Gives each chapter's task: the unfinished one that it has, or a new one. */
  async want(tx: Transaction, want: Want, chapters: readonly WantedChapter[]): Promise<Task[]> {
    if (chapters.length === 0) return [];
    const byNumber = new Map(
      (await taskRepository.unfinished(tx, want.mangaId)).map((task) => [task.chapterNumber, task]),
    );
    const tasks: Task[] = [];
    for (const chapter of chapters) {
      const task = byNumber.get(chapter.number);
      if (task) tasks.push(await this.change(tx, task, this.joining(task, want, chapter)));
      else tasks.push(await this.add(tx, this.newTask(want, chapter)));
    }
    this.wakeSchedule(tx);
    return tasks;
  }

  /** Gives failed tasks fresh attempts. A ZIP that exists is kept. */
  async retry(tx: Transaction, tasks: readonly Task[], { reserve = false } = {}): Promise<void> {
    for (const task of tasks) {
      await this.change(tx, task, { ...revival(task, task.candidates, reserve), healingRounds: 0 });
    }
  }

  /** Lets reserved tasks start. */
  async open(tx: Transaction, tasks: readonly Task[]): Promise<void> {
    for (const task of tasks) await this.change(tx, task, { status: waitingStatus(task) });
  }

  /** An asker no longer wants these. Those that nobody else wants are stopped and removed. */
  async drop(tx: Transaction, tasks: readonly Task[]): Promise<void> {
    if (tasks.length === 0) return;
    const wanted = new Set<string>();
    for (const asker of this.askers.all) {
      for (const id of await asker.wanted(tx, tasks)) wanted.add(id);
    }
    await this.cancel(
      tx,
      tasks.filter(({ id }) => !wanted.has(id)),
    );
  }

  /** Stops and removes these, whoever wants them. A commit that has been sent is still followed to its outcome. */
  async cancel(tx: Transaction, tasks: readonly Task[]): Promise<void> {
    for (const task of tasks) {
      const isFollowed = task.commitState !== 'none' && task.status !== 'failed';
      if (isFollowed) {
        await this.change(tx, task, { isAbandoned: true, ...(task.status === 'reserved' && { status: 'pending' }) });
      } else await this.remove(tx, task);
    }
  }

  async remove(tx: Transaction, task: Task): Promise<void> {
    await taskRepository.remove(tx, task);
    this.wakeSchedule(tx);
    this.discardArchive(tx, task.archiveToken);
    if (task.claim > 0) this.discardKeptPages(tx, task);
    if (task.claimedBy !== null) tx.afterCommit(() => this.signals.emit('revoked', task.id));
  }

  /** Gives the task as it now is. A local archive that it lets go of is removed. */
  async change(tx: Transaction, task: Task, changes: Partial<Task>): Promise<Task> {
    const differing = Object.entries(changes).filter(
      ([name, value]) => !isDeepStrictEqual(value, task[name as keyof Task]),
    );
    if (differing.length === 0) return task;
    if (changes.archiveToken !== undefined && changes.archiveToken !== task.archiveToken) {
      this.discardArchive(tx, task.archiveToken);
    }
    const changed = await taskRepository.change(tx, task, {
      ...Object.fromEntries(differing),
      updatedAt: this.clock.nowIso(),
    });
    if (task.status === 'failed' && ['reserved', 'pending', 'scraped'].includes(changed.status)) {
      await this.steps.note(tx, task, 'retried');
    }
    // A task that waits may be startable, and one that moves on from running frees a slot.
    if (changed.claimedBy === null || (task.claimedBy !== null && changed.status !== task.status)) {
      this.wakeSchedule(tx);
    }
    return changed;
  }

  /** The pages that failed attempts left for the next one. */
  discardKeptPages(tx: Transaction, { id }: Task): void {
    this.discardArchive(tx, id);
  }

  private async add(tx: Transaction, task: Task): Promise<Task> {
    if (task.replaces) await this.steps.note(tx, task, 'refetched', { wantedAt: Date.parse(task.createdAt) });
    return taskRepository.insert(tx, task);
  }

  private wakeSchedule(tx: Transaction): void {
    tx.afterCommit(this.signalChapters);
  }

  private discardArchive(tx: Transaction, token: string | null): void {
    if (token) tx.afterCommit(() => this.signals.emit('discarded', token));
  }

  private joining(task: Task, want: Want, { candidates, rank }: WantedChapter): Partial<Task> {
    const mangaRegistryId = want.seriesId ?? task.mangaRegistryId;
    const joined = {
      mangaRegistryId,
      isAbandoned: false,
      rank: Math.min(rank, task.rank),
      replaces: task.replaces || Boolean(want.replace),
    };
    const hasNewSource = hasNewUrl(task.candidates, candidates);
    if (task.status === 'failed') {
      const isFreshStart = Boolean(want.insist) || hasNewSource;
      if (!isFreshStart && task.healingRounds >= HEALING_ROUNDS) return joined;
      const healingRounds = isFreshStart ? 0 : task.healingRounds + 1;
      return { ...joined, ...revival(task, candidates, Boolean(want.reserve)), healingRounds };
    }
    const status = task.status === 'reserved' && !want.reserve ? waitingStatus(task) : task.status;
    const isUnfetched = (status === 'pending' || status === 'reserved') && task.zipUrl === null;
    // Only the series' own scan knows all its sources, so a job's does not replace them.
    const hasOtherSources = urlsOf(task.candidates) !== urlsOf(candidates);
    const takesNewRoute = isUnfetched && want.seriesId !== undefined && hasOtherSources;
    return { ...joined, status, ...(takesNewRoute && routeTo(candidates, 0)) };
  }

  private newTask(want: Want, { number, weight, candidates, rank }: WantedChapter): Task {
    const now = this.clock.nowIso();
    return {
      id: randomUUID(),
      mangaRegistryId: want.seriesId ?? null,
      mangaId: want.mangaId,
      seriesTitle: want.seriesTitle,
      chapterNumber: number,
      weight,
      ...routeTo(candidates, 0),
      status: want.reserve ? 'reserved' : 'pending',
      rank,
      readyAt: firstReadyAt(this.settings, this.clock),
      triedAt: 0,
      claim: 0,
      claimedBy: null,
      zipUrl: null,
      archiveToken: null,
      archiveHolder: null,
      pageCount: 0,
      commitState: 'none',
      replaces: want.replace ?? false,
      isAbandoned: false,
      error: null,
      retryCount: 0,
      healingRounds: 0,
      createdAt: now,
      updatedAt: now,
    };
  }
}

export function waitingStatus({ zipUrl, archiveToken }: Pick<Task, 'zipUrl' | 'archiveToken'>): 'pending' | 'scraped' {
  return zipUrl === null && archiveToken === null ? 'pending' : 'scraped';
}

function revival(task: Task, candidates: Candidate[], reserve: boolean): Partial<Task> {
  const zipIndex = task.zipUrl === null ? -1 : candidates.findIndex(({ url }) => url === task.chapterUrl);
  const zipUrl = zipIndex < 0 ? null : task.zipUrl;
  // Only jobs let their tasks start a few at a time. One that a series wants too must not wait for that.
  const status = reserve && task.mangaRegistryId === null ? 'reserved' : waitingStatus({ zipUrl, archiveToken: null });
  return {
    ...routeTo(candidates, Math.max(zipIndex, 0)),
    zipUrl,
    status,
    retryCount: 0,
    readyAt: 0,
    error: null,
    wasExcused: false,
  };
}

export function describeFailedTasks(count: number, { chapterNumber, error }: Task): string {
  return `${count} chapter(s) failed. Chapter ${chapterNumber}: ${error ?? 'No cause is known.'}`;
}
