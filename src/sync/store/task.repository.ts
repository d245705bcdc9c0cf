import { toIso } from '../../common/time/clock.js';
import type { Reader } from '../../database/reader.js';
import { sql, type Sql } from '../../database/sql.js';
import type { Transaction } from '../../database/transaction.js';
import { above, atMost, below, notIn } from '../../database/where.js';
import type { Pruning } from '../../runtime/pruning.js';
import { Changes, type LaneKey } from './changes.js';
import type { Series } from './series.entity.js';
import { IS_ACTIVE, IS_RUNNING, IS_UNFINISHED, statusIs, Task, type TaskStatus } from './task.entity.js';

type OfSeries = Pick<Series, 'id' | 'mangaId'>;

/** A view for those who keep their own record of the tasks that they want. */
export const TASK_STATES = sql`(SELECT id, status FROM manga_sync_tasks)`;

const BY_NUMBER = { orderBy: ['chapterNumber'] } as const;

export const taskQueries = {
  byId: (reader: Reader, id: string): Promise<Task | null> => reader.findOne(Task, { id }),

  /** Lowest number first, here and in the other lists of one series. */
  unfinished: (reader: Reader, mangaId: string): Promise<Task[]> =>
    reader.find(Task, [{ mangaId }, IS_UNFINISHED], BY_NUMBER),

  /** Those that the registered series itself wants. */
  unfinishedOf: (reader: Reader, { id, mangaId }: OfSeries): Promise<Task[]> =>
    reader.find(Task, [{ mangaId, mangaRegistryId: id }, IS_UNFINISHED], BY_NUMBER),

  failedOf: (reader: Reader, { id }: OfSeries, limit?: number): Promise<Task[]> =>
    reader.find(Task, [{ mangaRegistryId: id }, statusIs('failed')], { ...BY_NUMBER, limit }),

  /** `ids` is a query. With no `statuses`, all of them. */
  among: (reader: Reader, ids: Sql, statuses: readonly TaskStatus[] = [], limit?: number): Promise<Task[]> =>
    reader.find(Task, [sql`id IN (${ids})`, statuses.length > 0 ? statusIs(...statuses) : {}], { ...BY_NUMBER, limit }),

  running: (reader: Reader, only: { mangaId?: string; claimedBy?: string } = {}): Promise<Task[]> =>
    reader.find(Task, [IS_RUNNING, only]),

  countRunning: (reader: Reader): Promise<number> => reader.count(Task, IS_RUNNING),

  isAnyCommitting: (reader: Reader): Promise<boolean> =>
    reader.exists(Task, [statusIs('uploading'), { commitState: 'sent' }]),

  /** Those that only jobs want. */
  countFailedInJobs: (reader: Reader): Promise<number> =>
    reader.count(Task, [statusIs('failed'), { mangaRegistryId: null }]),

  unfinishedAmong: (reader: Reader, ids: readonly string[]): Promise<Task[]> =>
    reader.find(Task, [{ id: ids }, IS_UNFINISHED]),

  activeDomains: (reader: Reader): Promise<string[]> => reader.distinct(Task, 'domain', IS_ACTIVE),

  isStillClaimed: (reader: Reader, { id, claim }: Task): Promise<boolean> =>
    reader.exists(Task, [{ id, claim }, IS_RUNNING]),

  withArchive: (reader: Reader, archiveToken: string): Promise<Task | null> =>
    reader.findOne(Task, [statusIs('scraped', 'uploading'), { archiveToken }]),

  /** The spool names an archive by its token, and kept pages by their task. */
  needsSpoolEntry: async (reader: Reader, name: string): Promise<boolean> =>
    (await reader.exists(Task, [statusIs('scraping', 'scraped', 'uploading'), { archiveToken: name }])) ||
    reader.exists(Task, [{ id: name }, IS_ACTIVE]),

  hasFailedWithin: (reader: Reader, { id }: OfSeries, healingRounds: number): Promise<boolean> =>
    reader.exists(Task, [{ mangaRegistryId: id, healingRounds: below(healingRounds) }, statusIs('failed')]),

  async countsOf(reader: Reader, { id }: OfSeries): Promise<{ active: number; failed: number }> {
    const [counts] = await reader.rows<{ active: number; failed: number }>(sql`SELECT
      (SELECT COUNT(*) FROM manga_sync_tasks WHERE manga_registry_id = ${id} AND ${IS_ACTIVE}) AS active,
      (SELECT COUNT(*) FROM manga_sync_tasks WHERE manga_registry_id = ${id} AND ${statusIs('failed')}) AS failed`);
    return { active: Number(counts?.active), failed: Number(counts?.failed) };
  },

  /** A status that no unfinished task has is left out. */
  async countByStatus(reader: Reader): Promise<Partial<Record<TaskStatus, number>>> {
    const unfinished = statusIs('reserved', 'pending', 'scraping', 'scraped', 'uploading', 'failed');
    const rows = await reader.rows<{ status: TaskStatus; count: number }>(
      sql`SELECT status, COUNT(*) AS count FROM manga_sync_tasks WHERE ${unfinished} GROUP BY status`,
    );
    return Object.fromEntries(rows.map(({ status, count }) => [status, count]));
  },

  oldestWaitingAt: (reader: Reader): Promise<string | null> =>
    reader.min(Task, 'createdAt', statusIs('pending', 'scraped')),

  mangaIdsOn: (reader: Reader, domain: string): Promise<string[]> =>
    reader.distinct(Task, 'mangaId', [{ domain }, IS_UNFINISHED]),

  /** Pending tasks on these domains that have another source to go to. */
  withFallback: (reader: Reader, domains: string[], mangaIds?: string[], limit?: number): Promise<Task[]> =>
    reader.find(Task, [statusIs('pending'), { mangaId: mangaIds, domain: domains, hasFallback: true }], { limit }),

  /** A probe is the task least recently tried, so that one bad chapter is no outage. */
  leastRecentlyTried: (reader: Reader, domain: string, now: number, except: string[]): Promise<Task | null> =>
    reader.findOne(Task, [statusIs('pending'), { domain, readyAt: atMost(now), mangaId: notIn(except) }], {
      orderBy: ['triedAt'],
    }),

  nextIn: (reader: Reader, { mangaId, domain }: LaneKey, now: number, isProbe = false): Promise<Task | null> =>
    reader.findOne(Task, [{ mangaId, domain, readyAt: atMost(now) }, statusIs('pending')], {
      orderBy: isProbe ? ['triedAt', 'rank', 'chapterNumber'] : ['rank', 'chapterNumber'],
    }),

  /** The archives that wait to be published, other than those of the series in `except`. */
  async archives(
    reader: Reader,
    except: string[],
    now: number,
    limit: number,
  ): Promise<{ ready: Task[]; count: number; nextAt: number | null }> {
    const waiting = [statusIs('scraped'), { mangaId: notIn(except) }];
    const count = await reader.count(Task, waiting);
    if (count === 0) return { ready: [], count, nextAt: null };
    const ready = await reader.find(Task, [...waiting, { readyAt: atMost(now) }], { orderBy: ['triedAt'], limit });
    return { ready, count, nextAt: await reader.min(Task, 'readyAt', [...waiting, { readyAt: above(now) }]) };
  },
};

/** Every write notes the series and lanes that it touches. */
export const taskRepository = {
  ...taskQueries,

  async insert(tx: Transaction, task: Task): Promise<Task> {
    note(tx, null, task);
    return tx.insert(Task, task);
  },

  async change(tx: Transaction, task: Task, changes: Partial<Task>): Promise<Task> {
    const changed = await tx.change(Task, task, changes);
    note(tx, task, changed);
    return changed;
  },

  async remove(tx: Transaction, task: Task): Promise<void> {
    note(tx, task, null);
    await tx.remove(Task, task);
  },

  forgetLibrary: (tx: Transaction): Promise<number> =>
    tx.changeWhere(Task, {}, { commitState: 'none', replaces: false }),

  /** `isKept` gives the condition that someone still shows the task whose id is in this column. */
  pruneWith(pruning: Pruning, isKept: (taskId: Sql) => Sql): void {
    pruning.addRows(Task, (oldMs) => [
      statusIs('completed', 'skipped'),
      { updatedAt: below(toIso(oldMs)) },
      sql`NOT (${isKept(sql`manga_sync_tasks.id`)})`,
    ]);
  },
};

function note(tx: Transaction, before: Task | null, after: Task | null): void {
  for (const task of [before, after]) {
    if (!task) continue;
    if (task.status === 'pending') Changes.of(tx).noteLane(task);
    if (standingOf(before) !== standingOf(after)) Changes.of(tx).noteSeries(task.mangaId);
  }
}

/** All that a series' or a job's status takes from a task. The steps on its way make no difference. */
function standingOf(task: Task | null): string {
  if (!task) return 'none';
  const hasEnded = task.status === 'completed' || task.status === 'skipped' || task.status === 'failed';
  return `${hasEnded ? task.status : 'active'} ${task.mangaRegistryId ?? ''}`;
}
