import { Entity } from 'typeorm';
import { IntegerColumn, TextColumn } from '../database/columns.js';

/** How many of a day's new releases took how long to reach the library. */
@Entity('release_delays')
export class ReleaseDelay {
  /** In UTC, as `2026-02-15`. */
  @TextColumn({ primary: true }) day!: string;
  /** Its place among the bands of `ReleaseDelays`. */
  @IntegerColumn({ primary: true }) band!: number;
  @IntegerColumn() chapters!: number;
}
