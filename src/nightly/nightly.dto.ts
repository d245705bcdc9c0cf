import { ApiProperty } from '@nestjs/swagger';
import { Page } from '../api/paging.js';
import { ListOf, TextOrNull, Time, TimeOrNull } from '../api/properties.js';
import { SYNC_STATUSES, type SyncStatus } from './queue-entry.entity.js';

export class AccessCount {
  @ApiProperty() access_count!: number;
}

export class NightlyRun {
  @Time() started_at!: string;
  @TimeOrNull() ended_at!: string | null;
  @ApiProperty() total!: number;
  @ApiProperty() completed!: number;
  @ApiProperty() failed!: number;
  @ApiProperty({ description: 'Removed, blocked or switched off during the run.' }) cancelled!: number;
  @ApiProperty({ description: 'Left when the run closed. They go first in the next.' }) not_reached!: number;
}

export class NightlyStatus {
  @ApiProperty() running!: boolean;
  @TextOrNull('Why series of the open run wait.') waiting_for!: string | null;
  @TimeOrNull('Null if MIDNIGHT_SYNC_CRON is off.') next_run_at!: string | null;
  @ApiProperty({ type: NightlyRun, nullable: true, description: 'The run that is open, or else the last.' })
  last_run!: NightlyRun | null;
}

export class QueueEntryView {
  @ApiProperty() manga_id!: string;
  @ApiProperty() series_title!: string;
  @ApiProperty({ description: '0 after an access, else 1.' }) priority!: number;
  @ApiProperty({ description: 'A score: each access adds one, and each sync halves it.' }) access_count!: number;
  @ApiProperty({ description: 'It has a turn in the open run, or had it in the last.' }) is_of_last_run!: boolean;
  @ApiProperty({ enum: SYNC_STATUSES }) sync_status!: SyncStatus;
  @TimeOrNull() accessed_at!: string | null;
}

export class QueuePage extends Page {
  @ListOf(QueueEntryView, 'In running order.') queue!: QueueEntryView[];
}
