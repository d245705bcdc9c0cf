import { ApiProperty, ApiPropertyOptional } from '@nestjs/swagger';
import { ListOf, NumberOrNull, TextOrNull } from '../../api/properties.js';
import { SERIES_STATUSES, type SeriesStatus } from '../../sync/index.js';

const ROW_STATUSES = ['created', 'skipped', 'requeued', 'invalid'] as const;

export class RowResult {
  @TextOrNull() manga_id!: string | null;
  @TextOrNull() id!: string | null;
  @ApiProperty({ enum: ROW_STATUSES }) status!: (typeof ROW_STATUSES)[number];
  @ApiPropertyOptional() reason?: string;
  @ApiPropertyOptional({ description: 'In an imported file.' }) line?: number;
}

export class BulkOutcome {
  @ApiProperty() created!: number;
  @ApiProperty() skipped!: number;
  @ApiProperty() requeued!: number;
  @ApiProperty() invalid!: number;
  @ListOf(RowResult, 'In input order.') results!: RowResult[];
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

export class MovedCount {
  @ApiProperty({ description: 'Series with a URL on the old domain.' }) updated!: number;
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
