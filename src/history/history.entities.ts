import { Entity, Index } from 'typeorm';
import { BooleanColumn, IntegerColumn, JsonColumn, NumberColumn, TextColumn, TimeColumn } from '../database/columns.js';
import type { EntryType } from './entry-types.js';

/** The `bulkId` of an entry that is no part of another. It is not null, so that one index serves both. */
export const NO_BULK = '';

/** Something that happened, or that somebody did. Every index ends in the id, which sorts by time. */
@Entity('history')
@Index('ix_history_bulk', ['bulkId', 'id'])
@Index('ix_history_type', ['bulkId', 'type', 'id'])
@Index('ix_history_actor', ['bulkId', 'actor', 'id'], { where: 'actor IS NOT NULL' })
@Index('ix_history_actor_type', ['bulkId', 'actor', 'type', 'id'], { where: 'actor IS NOT NULL' })
@Index('ix_history_series', ['mangaId', 'id'])
export class Entry {
  @TextColumn({ primary: true }) id!: string;
  @TimeColumn() at!: string;
  @TextColumn() type!: EntryType;
  @TextColumn({ nullable: true }) actor!: string | null;
  @TextColumn({ nullable: true }) mangaId!: string | null;
  @TextColumn({ nullable: true }) seriesTitle!: string | null;
  @NumberColumn({ nullable: true }) chapterNumber!: number | null;
  @TextColumn() message!: string;
  @JsonColumn() data!: object;
  @TextColumn() bulkId!: string;
  @IntegerColumn() partCount!: number;
  @BooleanColumn() canUndo!: boolean;
  @TimeColumn({ nullable: true }) undoneAt!: string | null;
}

/** What it takes to undo an entry. It is kept apart, since it may be large, and is never shown. */
@Entity('history_undo')
export class UndoData {
  @TextColumn({ primary: true }) id!: string;
  @JsonColumn() data!: object;
}

export type StepKind =
  | 'found'
  | 'held'
  | 'delayed'
  | 'rejected'
  | 'postponed'
  | 'failed'
  | 'gave_up'
  | 'retried'
  | 'refetched'
  | 'published';

/** One step of a chapter's way. The waits between them follow from their times, and from `HoldPeriod`s. */
@Entity('chapter_steps')
@Index('ix_chapter_steps_at', ['at'])
export class ChapterStep {
  @TextColumn({ primary: true }) mangaId!: string;
  @NumberColumn({ primary: true }) chapterNumber!: number;
  @TextColumn({ primary: true }) id!: string;
  @TextColumn() kind!: StepKind;
  /** Times are in milliseconds since 1970. */
  @NumberColumn() at!: number;
  /** When the attempt began. For `found`, when the scan before it ended. */
  @NumberColumn({ nullable: true }) startedAt!: number | null;
  /** When its task was made. */
  @NumberColumn({ nullable: true }) wantedAt!: number | null;
  @TextColumn({ nullable: true }) domain!: string | null;
  @TextColumn({ nullable: true }) cause!: string | null;
}

/** A span in which a service was paused, throttled or down. */
@Entity('hold_periods')
export class HoldPeriod {
  @TextColumn({ primary: true }) key!: string;
  @NumberColumn({ primary: true }) since!: number;
  /** Null while no end is known. */
  @NumberColumn({ nullable: true }) until!: number | null;
  @TextColumn() reason!: string;
}
