import { Entity } from 'typeorm';
import { IntegerColumn, NumberColumn, TextColumn, TimeColumn } from '../database/columns.js';

/** A process of the fleet, as it last described itself. */
@Entity('workers')
export class WorkerRow {
  @TextColumn({ primary: true }) id!: string;
  @TextColumn() host!: string;
  @TextColumn() role!: string;
  @TextColumn() version!: string;
  @IntegerColumn() chapterSlots!: number;
  @IntegerColumn() chaptersRunning!: number;
  @IntegerColumn() scanSlots!: number;
  @IntegerColumn() scansRunning!: number;
  @TimeColumn() startedAt!: string;
  /** By the database's clock, in milliseconds since 1970. */
  @NumberColumn() lastSeenAt!: number;
  /** Until when it does the work that is done once for the fleet; 0 if it does not. */
  @NumberColumn() leadsUntil!: number;
}
