import { ApiProperty } from '@nestjs/swagger';
import { ListOf, NumberOrNull, TextOrNull } from '../api/properties.js';
import { ServiceState } from '../health/service-states.js';
import { Progress } from '../sync/index.js';

export class SeriesCounts {
  @ApiProperty() idle!: number;
  @ApiProperty() scanning!: number;
  @ApiProperty() syncing!: number;
  @ApiProperty() error!: number;
}

export class SyncingSeries {
  @ApiProperty() id!: string;
  @ApiProperty() series_title!: string;
  @ApiProperty() sync_progress!: Progress;
  @ListOf(Number) chapters_in_flight!: number[];
  @NumberOrNull('At the pace of the last five minutes.') seconds_left!: number | null;
  @TextOrNull() waiting_for!: string | null;
}

export class DamagedSeries {
  @ApiProperty() id!: string;
  @ApiProperty() series_title!: string;
  @ApiProperty() damaged_files!: number;
}

export class DayCount {
  @ApiProperty({ format: 'date', description: 'In UTC.' }) day!: string;
  @ApiProperty() published!: number;
  @ApiProperty() failed!: number;
}

export class Overview {
  @ApiProperty() version!: string;
  @ApiProperty({ description: '`site` or `folder`.' }) library!: string;
  @ApiProperty({ description: 'Whether a new series must be given its manga_id.' }) needs_manga_id!: boolean;
  @ApiProperty() is_fleet!: boolean;
  @ApiProperty() paused!: boolean;
  @ApiProperty() series!: SeriesCounts;
  @ApiProperty() series_needing_attention!: number;
  @ApiProperty({ description: 'Those of them with a notice that chapters are lacking.' })
  series_lacking_chapters!: number;
  @ApiProperty() open_reviews!: number;
  @ApiProperty() chapters_waiting!: number;
  @ApiProperty() chapters_failed!: number;
  @ListOf(SyncingSeries, 'Up to 20, those that moved last first.') syncing!: SyncingSeries[];
  @ListOf(DamagedSeries, 'Up to 20 that have damaged files.') damaged!: DamagedSeries[];
  @ListOf(DayCount, 'The last 30 days, oldest first.') days!: DayCount[];
  @ListOf(ServiceState) services!: ServiceState[];
  @ListOf(ServiceState, 'The domains that are down or throttled.') held_domains!: ServiceState[];
  @ListOf(String, 'Site profiles that could not be loaded, each with its file and field.') profile_problems!: string[];
}

export class Probing {
  @ListOf(String, 'The services and domains that are down.') probing!: string[];
}
