import { Entity, Index } from 'typeorm';
import {
  BooleanColumn,
  DeadlineColumn,
  IntegerColumn,
  JsonColumn,
  NumberColumn,
  TextColumn,
  TimeColumn,
} from '../../database/columns.js';
import { Sql } from '../../database/sql.js';
import type { Candidate, ChapterIdentity } from '../../model/chapter.js';
import type { Archive } from '../../sources/source.js';

/** docs/architecture.md has a table of these. */
export type TaskStatus =
  'reserved' | 'pending' | 'scraping' | 'scraped' | 'uploading' | 'completed' | 'skipped' | 'failed';

/**
 * `sent`: the library was told to show the chapter, and the outcome is not known.
 * `unseen`: one check of the library has not found it since. After a pause and a second check, it may be sent again.
 */
export type CommitState = 'none' | 'sent' | 'unseen';

// Written into the statement, because only then can a partial index be used.
const UNFINISHED = `status NOT IN ('completed', 'skipped')`;
export const IS_UNFINISHED = new Sql(UNFINISHED);
export const IS_ACTIVE = statusIs('reserved', 'pending', 'scraping', 'scraped', 'uploading');
export const IS_RUNNING = statusIs('scraping', 'uploading');

/** Also written into the statement: with a bound status, SQLite would plan it anew each time, for the partial indexes. */
export function statusIs(...statuses: TaskStatus[]): Sql {
  const quoted = statuses.map((status) => `'${status}'`).join(', ');
  return new Sql(statuses.length === 1 ? `status = ${quoted}` : `status IN (${quoted})`);
}

/** One chapter on its way to the library. However many want it, there is one unfinished task. */
@Entity('manga_sync_tasks')
@Index('ix_tasks_chapter', ['mangaId', 'chapterNumber'], { unique: true, where: UNFINISHED })
@Index('ix_tasks_series', ['mangaRegistryId', 'status'])
@Index('ix_tasks_lane', ['mangaId', 'domain', 'rank', 'chapterNumber'], { where: `status = 'pending'` })
@Index('ix_tasks_status', ['status', 'domain', 'triedAt'])
export class Task implements ChapterIdentity {
  @TextColumn({ primary: true }) id!: string;
  /** The series that wants it, if one does. Other askers keep their own record. */
  @TextColumn({ nullable: true }) mangaRegistryId!: string | null;
  @TextColumn() mangaId!: string;
  @TextColumn() seriesTitle!: string;
  @NumberColumn() chapterNumber!: number;
  /** Its place in the source's list. Only for those who query the table. */
  @NumberColumn() weight!: number;

  /** In order of preference. `chapterUrl` and `domain` are those of the one in use. */
  @JsonColumn() candidates!: Candidate[];
  @IntegerColumn() candidateIndex!: number;
  @TextColumn() chapterUrl!: string;
  @TextColumn() domain!: string;
  @BooleanColumn() hasFallback!: boolean;

  @TextColumn() status!: TaskStatus;
  /** Lower goes first; see `rankOf`. */
  @IntegerColumn() rank!: number;
  @DeadlineColumn() readyAt!: number;
  @DeadlineColumn() triedAt!: number;
  /** The fencing token. It goes up whenever the task changes hands, so that an earlier worker's writes are refused. */
  @IntegerColumn() claim!: number;
  @TextColumn({ nullable: true }) claimedBy!: string | null;

  @TextColumn({ nullable: true }) zipUrl!: string | null;
  @TextColumn({ nullable: true }) archiveToken!: string | null;
  /** In a fleet, the address of the worker in whose spool the token's archive lies. */
  @TextColumn({ nullable: true }) archiveHolder!: string | null;
  @IntegerColumn() pageCount!: number;
  /** What the library had staged when a pause came. */
  @JsonColumn({ nullable: true }) staged?: unknown;
  @TextColumn() commitState!: CommitState;
  /** It is to replace a chapter that the library has. */
  @BooleanColumn() replaces!: boolean;
  /** Nobody wants it any more, and it is kept only to learn the outcome of its commit. */
  @BooleanColumn() isAbandoned!: boolean;

  @TextColumn({ nullable: true }) error!: string | null;
  @IntegerColumn() retryCount!: number;
  /** An outage has given it its attempts back. If it still fails once that is over, the fault is its own. */
  @BooleanColumn({ default: false }) wasExcused?: boolean;
  /** Rounds that gave it fresh attempts unasked. */
  @IntegerColumn() healingRounds!: number;
  @TimeColumn() createdAt!: string;
  @TimeColumn() updatedAt!: string;
}

/** A series' pending tasks on one domain. The schedule chooses among these, so it never reads the backlog. */
@Entity('lanes')
@Index('ix_lanes_turn', ['domain', 'rank', 'lastTurn'])
@Index('ix_lanes_best', ['rank', 'lastTurn'])
@Index('ix_lanes_ready', ['readyAt'])
export class Lane {
  @TextColumn({ primary: true }) mangaId!: string;
  @TextColumn({ primary: true }) domain!: string;
  @IntegerColumn() rank!: number;
  @DeadlineColumn() readyAt!: number;
  @DeadlineColumn() lastTurn!: number;
}

/** Higher priority first, and then new releases before backfill. */
export function rankOf(priority: number, isRelease: boolean): number {
  return 0 - 2 * priority - Number(isRelease);
}

export function archiveOf({ zipUrl, archiveToken, pageCount }: Task): Archive | null {
  if (zipUrl) return { url: zipUrl, pageCount };
  return archiveToken ? { token: archiveToken, pageCount } : null;
}
