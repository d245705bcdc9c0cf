import { Injectable, type OnModuleInit } from '@nestjs/common';
import { Clock, DAY_MS, HOUR_MS } from '../common/time/clock.js';
import { Settings } from '../config/settings.js';
import { Database } from '../database/database.js';
import { Leadership } from '../runtime/leadership.js';
import { Pruning } from '../runtime/pruning.js';
import { Covers } from '../sources/covers.js';
import { Spool } from '../sources/spool.js';
import { SyncService } from '../sync/index.js';

/** Keeps the database and the data folder from growing without end. Unfinished work and chapter records stay. */
@Injectable()
export class Cleanup implements OnModuleInit {
  constructor(
    private readonly database: Database,
    private readonly sync: SyncService,
    private readonly pruning: Pruning,
    private readonly spool: Spool,
    private readonly leadership: Leadership,
    private readonly clock: Clock,
    private readonly settings: Settings,
    private readonly covers: Covers,
  ) {}

  /** Whatever lies unused in the spool was left by a crash. */
  async onModuleInit(): Promise<void> {
    await this.sweepSpool(Infinity);
  }

  async run(): Promise<void> {
    await this.sweepSpool(Date.now() - HOUR_MS);
    if (this.leadership.isLeader()) await this.pruning.run(this.clock.now() - this.settings.jobTtlDays * DAY_MS);
    await this.covers.sweep(this.sync.series.coverUrls(this.database.read));
  }

  private sweepSpool(writtenBeforeMs: number): Promise<void> {
    return this.spool.sweep(writtenBeforeMs, (name) => this.sync.tasks.needsSpoolEntry(this.database.read, name));
  }
}
