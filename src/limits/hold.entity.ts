import { Entity } from 'typeorm';
import type { Service } from '../common/service-error.js';
import { DeadlineColumn, IntegerColumn, JsonColumn, TextColumn, TimeColumn } from '../database/columns.js';

export type HoldKind =
  /** Lasts until whoever placed it lifts it. */
  | 'pause'
  /** The service asked us to wait. Ends at `until`. */
  | 'throttle'
  /** The service is down, and its circuit breaker is open. From `until` it is half-open: one piece of work may go as a probe. */
  | 'outage'
  /** Some work has failed to get through, but not yet enough to call it an outage. Stops nothing. */
  | 'doubt'
  /** An outage has just ended. Until `until`, only `allowance` chapters are worked on at once, and more with each success. */
  | 'reopening'
  /** The same after a disk has filled up again while it was reopening. The allowance does not grow. */
  | 'strained';

export type WorkKind = 'scan' | 'chapter';

/** The one form of every pause. */
@Entity('holds')
export class Hold {
  @TextColumn({ primary: true }) key!: string;
  @TextColumn() name!: string;
  @TextColumn() kind!: HoldKind;
  @DeadlineColumn() until!: number;
  /** A sentence with no URL, title or key, since the open health page shows it. */
  @TextColumn() reason!: string;
  @TextColumn({ nullable: true }) detail!: string | null;
  /** The job that placed it, if one did. */
  @TextColumn({ nullable: true }) owner!: string | null;
  /** Throttles in a row. */
  @IntegerColumn() strikes!: number;
  /** The chapters, series or domains that have failed to get through since the last success. */
  @JsonColumn() failing!: string[];
  /** Those of them whose connection was refused or cut. */
  @JsonColumn({ default: '[]' }) unreached!: string[];
  /** While reopening, and in an outage that has cut that short. */
  @IntegerColumn({ nullable: true }) allowance!: number | null;
  @TextColumn({ nullable: true }) lastProbe!: WorkKind | null;
  @TimeColumn() since!: string;
}

/** Held while the operator has paused publishing. */
export const PUBLISHING: Service = { key: 'publishing', name: 'publishing' };

export const SERIES_KEY_PREFIX = 'series:';

/** Held while something other than the pipeline publishes a series' chapters. */
export function seriesService(mangaId: string): Service {
  return { key: SERIES_KEY_PREFIX + mangaId, name: 'the series' };
}
