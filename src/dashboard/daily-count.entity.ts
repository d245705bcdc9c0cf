import { Entity } from 'typeorm';
import { IntegerColumn, TextColumn } from '../database/columns.js';

/** Outlives the tasks that it counts. */
@Entity('daily_counts')
export class DailyCount {
  /** In UTC, as `2026-02-15`. */
  @TextColumn({ primary: true }) day!: string;
  @IntegerColumn() published!: number;
  @IntegerColumn() failed!: number;
}
