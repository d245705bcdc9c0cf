import { ApiProperty, ApiPropertyOptional } from '@nestjs/swagger';
import { ListOf, NumberOrNull, TextOrNull } from '../../api/properties.js';
import { SERIES_STATUSES, type SeriesStatus } from '../../sync/index.js';
import { SeriesChanges } from './series-input.js';

const ROW_STATUSES = ['created', 'updated', 'skipped', 'requeued', 'invalid'] as const;

export class RowResult {
  @TextOrNull() manga_id!: string | null;
  @TextOrNull() id!: string | null;
  @ApiProperty({ enum: ROW_STATUSES, description: 'Only an import gives `updated`.' })
  status!: (typeof ROW_STATUSES)[number];
  @ApiPropertyOptional() reason?: string;
  @ApiPropertyOptional({ description: 'In an imported file.' }) line?: number;
  @ApiPropertyOptional({ description: 'Of a registered series whose settings differ from its row.' })
  series_title?: string;
  @ApiPropertyOptional({ description: 'The settings that differ, as they were.' }) before?: SeriesChanges;
  @ApiPropertyOptional({ description: 'The same, as the row has them. Only the status `updated` applies them.' })
  after?: SeriesChanges;
}

export class BulkOutcome {
  @ApiProperty() created!: number;
  @ApiProperty() skipped!: number;
  @ApiProperty() requeued!: number;
  @ApiProperty() invalid!: number;
  @ListOf(RowResult, 'In input order.') results!: RowResult[];
}

export class ImportOutcome extends BulkOutcome {
  @ApiProperty({ description: 'With `mode=update`: the registered series that were changed.' }) updated!: number;
  @ApiProperty({ description: 'Without it: the rows whose edits were not applied.' }) unapplied!: number;
  @ListOf(String, 'What was passed over in the file as a whole.') notes!: string[];
}

export class NewStatus {
  @ApiProperty({ enum: SERIES_STATUSES }) status!: SeriesStatus;
}

export class Retrying extends NewStatus {
  @ListOf(Number) retrying!: number[];
}

export class RetriedCounts {
  @ApiProperty() series!: number;
  @ApiProperty() chapters!: number;
}

export class ScanCounts {
  @ApiProperty({ description: 'Series whose scan was asked for.' }) series!: number;
  @ApiProperty({ description: 'Series that are blocked, or have auto-sync off.' }) left_out!: number;
}

export class MovedUrl {
  @ApiProperty() from!: string;
  @ApiProperty() to!: string;
}

export class MovedCount {
  @ApiProperty({ description: 'Series with a URL on the old domain.' }) updated!: number;
  @ApiProperty({ description: 'Jobs with one, other than completed ones.' }) jobs!: number;
  @ApiProperty({ description: 'As it goes into the URLs.' }) new_domain!: string;
  @ListOf(MovedUrl, 'The first few.') urls!: MovedUrl[];
  @ListOf(String, 'Series that would share a URL. While there are any, the move is refused.') clashes!: string[];
  @ApiProperty({ description: 'The new domain is paused, or takes the pause over.' }) is_paused!: boolean;
}

export class DamagedFile {
  @ApiProperty() file!: string;
  @NumberOrNull() number!: number | null;
  @ApiProperty() problem!: string;
}

export class VerifyOutcome {
  @ApiProperty() checked!: number;
  @ListOf(Number) damaged!: number[];
  @ListOf(DamagedFile) files!: DamagedFile[];
  @ListOf(Number, 'Chapters that the library had, and whose files have gone.') missing!: number[];
  @ListOf(Number, 'With `repair`: the damaged and missing chapters that are being fetched again.') repairing!: number[];
  @ListOf(Number, 'With `repair`: those that cannot be, since the latest scan found no source for them.')
  unrepairable!: number[];
}
