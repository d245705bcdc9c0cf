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

export class RunningJob {
  @ApiProperty() id!: string;
  @ApiProperty({ enum: ['sync', 'batch'] }) kind!: 'sync' | 'batch';
  @ApiProperty() series_title!: string;
  @ApiProperty() progress_pct!: number;
  @ApiProperty() progress_message!: string;
  @ApiProperty({ description: 'The uploader has the whole range, and cannot be stopped.' }) is_upload_sent!: boolean;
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

export class DelayBand {
  @NumberOrNull('Null for all that took longer.') up_to_minutes!: number | null;
  @ApiProperty() chapters!: number;
}

export class Overview {
  @ApiProperty() version!: string;
  @ApiProperty({ description: '`site` or `folder`.' }) library!: string;
  @ApiProperty({ description: 'Whether a new series must be given its manga_id.' }) needs_manga_id!: boolean;
  @NumberOrNull("On the folder library's disk. Null if that does not say.") disk_free_bytes!: number | null;
  @NumberOrNull() disk_total_bytes!: number | null;
  @ApiProperty() is_fleet!: boolean;
  @ApiProperty() paused!: boolean;
  @ApiProperty() series!: SeriesCounts;
  @ApiProperty() series_needing_attention!: number;
  @ApiProperty({ description: 'Those of them with a notice that chapters are lacking.' })
  series_lacking_chapters!: number;
  @ApiProperty() open_reviews!: number;
  @ApiProperty() chapters_waiting!: number;
  @ApiProperty() chapters_failed!: number;
  @ApiProperty({ description: 'Those of them that only jobs want.' }) chapters_failed_in_jobs!: number;
  @ApiProperty({ description: 'While paused: the chapters and batch uploads whose present step cannot be stopped.' })
  finishing!: number;
  @ApiProperty({ description: 'Of both kinds, ended or not.' }) job_count!: number;
  @ListOf(RunningJob, 'Up to 10 of each kind that have not ended.') jobs!: RunningJob[];
  @ListOf(SyncingSeries, 'Up to 20, those that moved last first.') syncing!: SyncingSeries[];
  @ListOf(DamagedSeries, 'Up to 20 that have damaged files.') damaged!: DamagedSeries[];
  @ListOf(DayCount, 'The last 30 days, oldest first.') days!: DayCount[];
  @ListOf(DelayBand, 'From release to library in those days, where the source gives the time.')
  release_delays!: DelayBand[];
  @ListOf(String, 'Domains whose watch is failing, and that have their timed scans again.') failing_watches!: string[];
  @ListOf(ServiceState) services!: ServiceState[];
  @ListOf(ServiceState, 'The domains and image hosts that are down or throttled, or paused while work waits.')
  held_domains!: ServiceState[];
  @ListOf(String, 'Site profiles that could not be loaded, each with its file and field.') profile_problems!: string[];
}

export class Probing {
  @ListOf(String, 'The services and domains that are down.') probing!: string[];
}
