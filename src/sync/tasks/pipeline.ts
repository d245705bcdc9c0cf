import { Injectable } from '@nestjs/common';
import { FinalError, PausedError, type Service } from '../../common/service-error.js';
import { messageOf } from '../../common/text/text.js';
import { Clock, MINUTE_MS } from '../../common/time/clock.js';
import { Settings } from '../../config/settings.js';
import { Database } from '../../database/database.js';
import { DatabaseOutageError } from '../../database/engine.js';
import { Events } from '../../events/events.js';
import {
  Library,
  type LibraryChapter,
  type LibrarySeries,
  publishingServices,
  type StagedChapter,
} from '../../library/library.js';
import { Admission } from '../../limits/admission.js';
import { DomainLimits, type Limits } from '../../limits/domain-limits.js';
import { PUBLISHING } from '../../limits/hold.entity.js';
import { Pause } from '../../limits/pause.js';
import { failureOf, PostponedError, ServiceWatch } from '../../limits/service-watch.js';
import { persistently } from '../../runtime/persistently.js';
import { type Archive, UnusableArchiveError } from '../../sources/source.js';
import { Sources } from '../../sources/sources.js';
import { mayBeTooShort } from '../plan/doubts/placeholders.js';
import { ShortChapters } from '../reviews/short-chapters.js';
import { LibraryViews } from '../series/library-views.js';
import { archiveOf, type Task } from '../store/task.entity.js';
import { ArchiveKeeper } from './archive-keeper.js';
import { candidateOf } from './candidates.js';
import { PausableFetches } from './pausable-fetches.js';
import { LostClaimError, type Setback, Transitions } from './transitions.js';

/** How long a check of the library is believed. */
const LIBRARY_CHECK_LIFE_MS = MINUTE_MS;
/** Less than the shortest lease that a worker can have. */
const CLAIM_CHECK_LIFE_MS = 500;

const RETRIES_TO_TELL_OUTAGE = 3;

/** One run of a claimed task. */
interface Attempt {
  task: Task;
  series: LibrarySeries;
  /** The keys of the outages that it probes. */
  probing: readonly string[];
  signal: AbortSignal;
}

/** Carries a setback that a step has already understood. */
class SetbackError extends Error {
  constructor(readonly setback: Setback) {
    super(setback.error ?? 'Postponed.');
  }
}

/** A chapter's way from source to library: check, fetch, stage, commit. */
@Injectable()
export class Pipeline {
  constructor(
    private readonly database: Database,
    private readonly transitions: Transitions,
    private readonly sources: Sources,
    private readonly library: Library,
    private readonly views: LibraryViews,
    private readonly archives: ArchiveKeeper,
    private readonly limits: DomainLimits,
    private readonly watch: ServiceWatch,
    private readonly events: Events,
    private readonly clock: Clock,
    private readonly admission: Admission,
    private readonly shortChapters: ShortChapters,
    private readonly pausable: PausableFetches,
    private readonly pause: Pause,
    private readonly settings: Settings,
  ) {}

  async run(task: Task, probing: readonly string[], signal: AbortSignal): Promise<void> {
    try {
      const series = await this.views.forTask(task);
      await this.advance({ task, series, probing, signal });
    } catch (error) {
      if (error instanceof LostClaimError) return;
      const setback = setbackFrom(error, signal);
      await persistently(
        "A chapter's outcome",
        () => signal.aborted,
        () => this.transitions.setBack(task, setback).catch(unlessLost),
      );
    }
  }

  private async advance(start: Attempt): Promise<void> {
    const checkedAtMs = this.clock.elapsedMs();
    let task = await this.unlessInLibrary(start);
    if (task?.status === 'scraping') task = await this.obtain({ ...start, task });
    if (!task?.claimedBy) return;
    const archive = archiveOf(task);
    try {
      if (this.clock.elapsedMs() - checkedAtMs > LIBRARY_CHECK_LIFE_MS) {
        task = await this.unlessInLibrary({ ...start, task });
      }
      if (task) await this.publish({ ...start, task });
    } catch (error) {
      this.archives.putAway(archive);
      throw error;
    }
  }

  /** Gives the task with its archive, unless that turned out to be a placeholder. */
  private async obtain(attempt: Attempt): Promise<Task | null> {
    const archive = await this.fetch(attempt);
    let isBelieved = false;
    try {
      isBelieved = !(await this.isPlaceholder(attempt, archive));
    } finally {
      if (!isBelieved) await this.archives.discard(archive);
    }
    if (isBelieved) return this.keep(attempt, archive);
    await this.transitions.foundShort(attempt.task, archive.pageCount);
    return null;
  }

  private async isPlaceholder(attempt: Attempt, archive: Archive): Promise<boolean> {
    const { task, signal } = attempt;
    if (!mayBeTooShort(task.chapterNumber, archive.pageCount)) return false;
    const services = this.sources.servicesFor(await this.limits.of(this.database.read, task.domain), 'chapter');
    return this.call(attempt, services, () => this.shortChapters.isPlaceholder(task, archive, signal));
  }

  private async publish(attempt: Attempt): Promise<void> {
    const startedMs = this.clock.elapsedMs();
    const staged = await this.stage(attempt);
    try {
      await this.commit(attempt, staged);
      this.events.tell('stage.ended', { stage: 'publish', duration_ms: this.clock.elapsedMs() - startedMs });
    } finally {
      await staged.discard();
    }
  }

  /** Checks the library, and ends the task if its chapter is there. Gives the task if it is to go on. */
  private async unlessInLibrary(attempt: Attempt): Promise<Task | null> {
    const { task } = attempt;
    if (task.replaces) return task;
    const found = await this.find(attempt);
    if (found) {
      await this.transitions.arrived(task, task.commitState === 'none' ? 'skipped' : 'completed', found.id);
      return null;
    }
    if (task.commitState === 'sent') throw new SetbackError({ error: null, commitState: 'unseen' });
    return task.commitState === 'none' ? task : this.transitions.commitLapsed(task);
  }

  private async fetch(attempt: Attempt): Promise<Archive> {
    const { task, series, signal } = attempt;
    const { url: chapterUrl, seriesUrl } = candidateOf(task);
    const chapter = { chapterUrl, mangaId: task.mangaId, seriesTitle: series.title, chapterNumber: task.chapterNumber };
    const fetchOnTurn = async (pausable: AbortSignal): Promise<Archive> => {
      const limits = await this.awaitTurn({ ...attempt, signal: pausable });
      const [source, startedMs] = [this.sources.for(limits), this.clock.elapsedMs()];
      const request = {
        ...chapter,
        taskId: task.id,
        seriesUrl,
        choice: limits.source,
        signal: source.fetchesRemotely ? signal : pausable,
      };
      const archive = await this.call(attempt, this.sources.servicesFor(limits, 'chapter'), () =>
        source.fetch(request),
      );
      this.events.tell('stage.ended', { stage: 'fetch', duration_ms: this.clock.elapsedMs() - startedMs });
      return archive;
    };
    try {
      return await this.pausable.run(task.domain, signal, fetchOnTurn);
    } catch (error) {
      if (error instanceof LostClaimError) throw error;
      throw new SetbackError({ ...setbackFrom(error, signal), blamesSource: true });
    }
  }

  /** The library check and the wait take time, in which the task may have been called off, or its domain closed. */
  private async awaitTurn({ task, probing, signal }: Attempt): Promise<Limits> {
    const { read } = this.database;
    await this.limits.awaitTurn(await this.limits.of(read, task.domain), signal);
    await this.transitions.confirm(task);
    const limits = await this.limits.of(read, task.domain);
    const services = [PUBLISHING, ...this.sources.servicesFor(limits, 'chapter')];
    const { isAdmitted } = await this.admission.verdictOn(read, { work: 'chapter', services, limits, probing });
    if (!isAdmitted) throw new SetbackError({ error: null });
    return limits;
  }

  /** Stores the archive with the task, which goes straight on unless the library has been put on hold meanwhile. */
  private async keep({ task, probing }: Attempt, archive: Archive): Promise<Task> {
    const publishing = { work: 'chapter', services: publishingServices(this.library), probing } as const;
    return this.archives.keep(
      task,
      archive,
      (await this.admission.verdictOn(this.database.read, publishing)).isAdmitted,
    );
  }

  private async stage(attempt: Attempt): Promise<StagedChapter> {
    const { task, series, signal } = attempt;
    const archive = await this.archives.retrieve(task, signal);
    if (!archive) throw new SetbackError({ error: null, dropsArchive: true });
    // An upload deletes the images of any earlier one, so it must not come from a worker that has lost its claim.
    await this.transitions.confirm(task);
    const chapter = {
      ...candidateOf(task),
      number: task.chapterNumber,
      replaces: task.replaces,
      staged: task.staged ?? undefined,
    };
    return this.call(attempt, this.library.services.stage, () => this.library.stage(series, chapter, archive, signal));
  }

  private async commit(attempt: Attempt, staged: StagedChapter): Promise<void> {
    attempt.signal.throwIfAborted();
    const task = await this.announceCommit(attempt.task);
    // After the announcement, so that either this sees the pause, or the pause sees the commit and waits for it.
    if (await this.pause.isPaused()) {
      throw new SetbackError({ error: null, commitState: 'none', staged: staged.progress });
    }
    let libraryId: string;
    try {
      libraryId = await this.call(attempt, this.library.services.commit, () => staged.commit());
    } catch (error) {
      libraryId = await this.learnOutcome({ ...attempt, task }, error);
    }
    await this.transitions.arrived(task, 'completed', libraryId);
  }

  /** If that took long, this process may have been frozen meanwhile, and lost its claim. */
  private async announceCommit(claimed: Task): Promise<Task> {
    let askedMs = this.clock.elapsedMs();
    const task = await this.transitions.committing(claimed);
    while (this.clock.elapsedMs() - askedMs > CLAIM_CHECK_LIFE_MS) {
      askedMs = this.clock.elapsedMs();
      await this.transitions.confirm(task);
    }
    return task;
  }

  /** A commit that failed may have taken effect all the same. Gives the chapter's id if it has. */
  private async learnOutcome(attempt: Attempt, error: unknown): Promise<string> {
    const setback = setbackFrom(error, attempt.signal);
    const hadNoEffect = error instanceof FinalError || failureOf(error)?.hadNoEffect;
    if (hadNoEffect || attempt.task.replaces) throw new SetbackError({ ...setback, commitState: 'none' });

    const found = await this.find(attempt).catch(() => undefined);
    if (found === undefined) throw new SetbackError(setback);
    if (found === null) throw new SetbackError({ ...setback, commitState: 'unseen' });
    await this.watch.reached(this.library.services.commit);
    return found.id;
  }

  private find(attempt: Attempt): Promise<LibraryChapter | null> {
    const { task, series, signal } = attempt;
    return this.call(attempt, this.library.services.read, () => this.library.find(series, task.chapterNumber, signal));
  }

  private call<Result>({ task, probing }: Attempt, services: Service[], call: () => Promise<Result>): Promise<Result> {
    const isLastAttempt =
      !task.wasExcused && task.retryCount >= Math.min(this.settings.maxTaskRetries, RETRIES_TO_TELL_OUTAGE);
    return this.watch.call(
      services,
      { subject: task.id, series: task.mangaId, probing, isLastAttempt, isRetry: task.retryCount > 0 },
      call,
    );
  }
}

function unlessLost(error: unknown): void {
  if (!(error instanceof LostClaimError)) throw error;
}

function setbackFrom(error: unknown, signal: AbortSignal): Setback {
  if (error instanceof SetbackError) return error.setback;
  if (signal.aborted || [PostponedError, PausedError, DatabaseOutageError].some((type) => error instanceof type)) {
    return { error: null, reason: error instanceof PostponedError ? error.message : 'It was interrupted.' };
  }
  const isUnusable = error instanceof UnusableArchiveError;
  return {
    error: messageOf(error),
    isFinal: error instanceof FinalError,
    dropsArchive: isUnusable,
    blamesSource: isUnusable,
  };
}
