import { Entity, Index } from 'typeorm';
import {
  BooleanColumn,
  DeadlineColumn,
  IntegerColumn,
  JsonColumn,
  TextColumn,
  TimeColumn,
} from '../database/columns.js';

export const WATCH_MODES = ['auto', 'on', 'off'] as const;
export const WATCH_STATES = ['off', 'healthy', 'failing'] as const;
export type WatchMode = (typeof WATCH_MODES)[number];
export type WatchState = (typeof WATCH_STATES)[number];

/** A domain's watch: what the operator has set, and how it fares. A domain without a row has `blankWatch`. */
@Entity('watches')
export class Watch {
  @TextColumn({ primary: true }) domain!: string;
  @TextColumn() mode!: WatchMode;
  @TextColumn({ nullable: true }) url!: string | null;
  @IntegerColumn({ nullable: true }) intervalMs!: number | null;

  /** Set while it is healthy: it has seen every update since then. */
  @TimeColumn({ nullable: true }) unbrokenSince!: string | null;
  @BooleanColumn() isFailing!: boolean;
  /** Some series may have their next scan a day ahead on its account. */
  @BooleanColumn() hasSparedScans!: boolean;
  /** When it last began a read. */
  @DeadlineColumn() triedAt!: number;
  /** When it last began a good one. */
  @TimeColumn({ nullable: true }) readAt!: string | null;
  /** When it last could not read back to its cursor. */
  @TimeColumn({ nullable: true }) gapAt!: string | null;
  /** In a row. */
  @IntegerColumn() badReads!: number;
  @TextColumn({ nullable: true }) error!: string | null;

  /** Releases that a scan found, and of which it never told. */
  @IntegerColumn() misses!: number;
  /** The miss for which it is still distrusted. */
  @TimeColumn({ nullable: true }) missedAt!: string | null;
  /** The updates of registered series that it has seen since its last miss. */
  @IntegerColumn() hits!: number;
}

/** Where a watch has got to. It is apart from the row that every read changes. */
@Entity('watch_cursors')
export class WatchCursor {
  @TextColumn({ primary: true }) domain!: string;
  /** What was being read. For anything else, the cursor means nothing. */
  @TextColumn() listKey!: string;
  /** Digests of the updates that have been seen, newest first. */
  @JsonColumn() seen!: string[];
  @JsonColumn({ nullable: true }) state!: unknown;
}

/**
 * A release of which only one of the two has told so far: the watch (`hinted`), or a scan (`found`). The latter becomes
 * `missed` when the watch has had its time, and stays until the watch names the series.
 */
@Entity('watch_tips')
@Index('ix_tips_domain', ['domain', 'kind'])
export class Tip {
  @TextColumn({ primary: true }) mangaId!: string;
  @TextColumn({ primary: true }) domain!: string;
  @TextColumn() kind!: 'hinted' | 'found' | 'missed';
  @TimeColumn() at!: string;
  /** Hints in a row after which no scan found a release. */
  @IntegerColumn() hints!: number;
}

export function blankWatch(domain: string): Watch {
  return { domain, mode: 'auto', url: null, intervalMs: null, hasSparedScans: false, misses: 0, hits: 0, ...NOT_BEGUN };
}

export const NOT_BEGUN = {
  unbrokenSince: null,
  isFailing: false,
  triedAt: 0,
  readAt: null,
  gapAt: null,
  badReads: 0,
  error: null,
  missedAt: null,
};

export function stateOf({ isFailing, unbrokenSince }: Watch): WatchState {
  if (isFailing) return 'failing';
  return unbrokenSince === null ? 'off' : 'healthy';
}
