import { Controller, Get } from '@nestjs/common';
import { ApiProperty, ApiTags } from '@nestjs/swagger';
import { Answers, ok, type Success } from '../api/envelope.js';
import { ListOf, Time } from '../api/properties.js';
import { NeedsRole } from '../api/roles.js';
import { Clock, toIso } from '../common/time/clock.js';
import { Settings } from '../config/settings.js';
import { Database } from '../database/database.js';
import { Dispatcher } from '../sync/index.js';
import { describeSelf } from './describe-self.js';
import { workerRepository } from './worker.repository.js';

export class WorkerView {
  @ApiProperty() id!: string;
  @ApiProperty() host!: string;
  @ApiProperty({ enum: ['all', 'api', 'worker'] }) role!: string;
  @ApiProperty() version!: string;
  @ApiProperty() chapter_slots!: number;
  @ApiProperty() chapters_running!: number;
  @ApiProperty() scan_slots!: number;
  @ApiProperty() scans_running!: number;
  @ApiProperty({ description: 'It runs the timers, jobs and deliveries.' }) is_leader!: boolean;
  @ApiProperty({ description: 'False once it has been silent for WORKER_LEASE_MS.' }) is_alive!: boolean;
  @Time() started_at!: string;
  @Time() last_seen_at!: string;
}

export class WorkerList {
  @ListOf(WorkerView) workers!: WorkerView[];
}

@ApiTags('Operations')
@Controller('workers')
export class WorkersController {
  constructor(
    private readonly database: Database,
    private readonly dispatcher: Dispatcher,
    private readonly clock: Clock,
    private readonly settings: Settings,
  ) {}

  @Get()
  @NeedsRole('viewer')
  @Answers(200, WorkerList, 'List the processes that do work, each with its load')
  async list(): Promise<Success<WorkerList>> {
    const now = this.clock.now();
    const rows = this.settings.databaseUrl
      ? await workerRepository.working(this.database.read)
      : [{ ...describeSelf('embedded', this.settings, this.dispatcher, now), leadsUntil: Infinity }];
    const workers = rows.map((row) => ({
      id: row.id,
      host: row.host,
      role: row.role,
      version: row.version,
      chapter_slots: row.chapterSlots,
      chapters_running: row.chaptersRunning,
      scan_slots: row.scanSlots,
      scans_running: row.scansRunning,
      is_leader: row.leadsUntil > now,
      is_alive: now - row.lastSeenAt < this.settings.workerLeaseMs,
      started_at: row.startedAt,
      last_seen_at: toIso(row.lastSeenAt),
    }));
    return ok({ workers });
  }
}
