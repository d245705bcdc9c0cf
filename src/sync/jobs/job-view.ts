import { ApiProperty } from '@nestjs/swagger';
import { NumberOrNull, TextOrNull, Time } from '../../api/properties.js';
import type { JobRow } from './job-row.js';

/** The fields that both kinds of job show. */
export class JobView {
  @ApiProperty() id!: string;
  @ApiProperty() manga_id!: string;
  @ApiProperty() manga_url!: string;
  @ApiProperty() series_title!: string;
  @ApiProperty() priority!: number;
  @NumberOrNull() start_chapter!: number | null;
  @NumberOrNull() end_chapter!: number | null;
  @TextOrNull() error!: string | null;
  @Time() created_at!: string;
  @Time() updated_at!: string;
}

export function toJobView(job: JobRow): JobView {
  return {
    id: job.id,
    manga_id: job.mangaId,
    manga_url: job.mangaUrl,
    series_title: job.seriesTitle,
    priority: job.priority,
    start_chapter: job.startChapter,
    end_chapter: job.endChapter,
    error: job.error,
    created_at: job.createdAt,
    updated_at: job.updatedAt,
  };
}
