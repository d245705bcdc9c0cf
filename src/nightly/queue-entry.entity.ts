import { Entity, Index } from 'typeorm';
import { BooleanColumn, DeadlineColumn, IntegerColumn, TextColumn, TimeColumn } from '../database/columns.js';

export const SYNC_STATUSES = ['pending', 'syncing', 'completed', 'failed'] as const;

export type SyncStatus = (typeof SYNC_STATUSES)[number];

@Entity('pending_sync_queue')
@Index('ix_queue_turn', ['domain', 'syncStatus', 'turn'])
@Index('ix_queue_started', ['domain', 'startedAt'])
export class QueueEntry {
  @TextColumn({ primary: true }) mangaId!: string;
  @TextColumn() domain!: string;
  /** 0 after an access, 1 for a series that is only unfinished. */
  @IntegerColumn() priority!: number;
  @IntegerColumn() accessCount!: number;
  @TimeColumn({ nullable: true }) accessedAt!: string | null;
  @TextColumn() syncStatus!: SyncStatus;
  /** Its place in the run that is open; null if it is not in one. */
  @IntegerColumn({ nullable: true }) turn!: number | null;
  @TimeColumn({ nullable: true }) endedAt!: string | null;
  /** The last run did not reach it, so it goes first. */
  @BooleanColumn() isCarriedOver!: boolean;
  /** Its scan has been asked for, and has yet to get a slot. */
  @BooleanColumn() awaitsScan!: boolean;
  @DeadlineColumn() startedAt!: number;
}
