import { Entity, Index } from 'typeorm';
import {
  BooleanColumn,
  DeadlineColumn,
  IntegerColumn,
  JsonColumn,
  TextColumn,
  TimeColumn,
} from '../../database/columns.js';

/** Asked for singly, due, or one of many (bulk and nightly), in the order in which they go. */
export const URGENCIES = ['single', 'due', 'bulk'] as const;

export type Urgency = (typeof URGENCIES)[number];

/** A scan that has been asked for and has not ended. An asker has one at most. */
@Entity('scans')
@Index('ix_scans_turn', ['isRunning', 'domain', 'rank', 'triedAt'])
@Index('ix_scans_ready', ['readyAt'], { where: 'ready_at > 0' })
@Index('ix_scans_manga_id', ['mangaId'])
export class Scan {
  @TextColumn({ primary: true }) id!: string;
  @TextColumn() askerKind!: string;
  @TextColumn() askerId!: string;
  @TextColumn() mangaId!: string;
  /** The domains of its sources, in order. */
  @JsonColumn() domains!: string[];
  /** The one whose limits it waits for: the first, unless that is down. */
  @TextColumn() domain!: string;
  /** The one that it is reading now. */
  @TextColumn({ nullable: true }) visiting!: string | null;
  /** Lower goes first. */
  @IntegerColumn() rank!: number;
  /** A person insists: an emptied library is believed, and failed chapters get fresh attempts. */
  @BooleanColumn() isForced!: boolean;
  @BooleanColumn() isRunning!: boolean;
  /** It was asked for again while running, and may have listed too early. */
  @BooleanColumn() runsAgain!: boolean;
  /** The fencing token. Unlike a counter, it cannot come back when a scan is removed and asked for anew. */
  @TextColumn({ nullable: true }) claim!: string | null;
  @TextColumn({ nullable: true }) claimedBy!: string | null;
  @DeadlineColumn() readyAt!: number;
  @DeadlineColumn() triedAt!: number;
  @TimeColumn() requestedAt!: string;
}

export function scanIdOf(askerKind: string, askerId: string): string {
  return `${askerKind}:${askerId}`;
}
