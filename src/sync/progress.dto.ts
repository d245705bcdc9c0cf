import { ApiProperty } from '@nestjs/swagger';
import type { Task } from './store/task.entity.js';

const TASK_STATUSES = ['pending', 'scraping', 'scraped', 'uploading', 'completed', 'skipped', 'failed'] as const;

export class Progress {
  @ApiProperty() total!: number;
  @ApiProperty({ description: 'Chapters that turned out to be there already count too.' }) completed!: number;
  @ApiProperty() failed!: number;
}

export class TaskView {
  @ApiProperty() chapter_number!: number;
  @ApiProperty() chapter_url!: string;
  @ApiProperty({ enum: TASK_STATUSES }) status!: (typeof TASK_STATUSES)[number];
  @ApiProperty({ type: String, nullable: true }) error!: string | null;
  @ApiProperty() retry_count!: number;
}

export function toTaskView({ chapterNumber, chapterUrl, status, error, retryCount }: Task): TaskView {
  const shown = status === 'reserved' ? 'pending' : status;
  return { chapter_number: chapterNumber, chapter_url: chapterUrl, status: shown, error, retry_count: retryCount };
}
