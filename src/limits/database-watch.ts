import { randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { Service } from '../common/service-error.js';
import { codeOf } from '../common/text/text.js';
import { Clock, SECOND_MS } from '../common/time/clock.js';
import { Settings } from '../config/settings.js';
import { Database } from '../database/database.js';
import { DatabaseOutageError } from '../database/engine.js';
import { StoredValue } from '../database/stored-value.js';
import { WriteScope } from '../database/write-scope.js';
import { BackgroundWork } from '../runtime/background-work.js';
import { WorkLoop } from '../runtime/work-loop.js';
import { UnstoredOutages } from './unstored-outages.js';

export const DATABASE: Service = { key: 'database', name: 'the database' };

const RESTORE = 'Stop the server, and run "scraper-worker restore" with the newest file in backups.';
const PROBE = new StoredValue<string>('write_probe');
const PROBE_BYTES = 32 * 1024;
/** On a disk that is nearly full, some writes still succeed. */
const CALM_MS = 3 * SECOND_MS;

/** Notices that the database cannot be written to, is damaged or has gone. */
@Injectable()
export class DatabaseWatch {
  /** Only a restore mends it. */
  isLost = false;
  private readonly loop = new WorkLoop(DatabaseWatch.name, () => this.probe());
  private failures: { firstMs: number; lastMs: number } | null = null;

  constructor(
    private readonly database: Database,
    private readonly outages: UnstoredOutages,
    private readonly clock: Clock,
    private readonly settings: Settings,
    background: BackgroundWork,
  ) {
    database.onFailure((error) => this.note(error));
    background.add({ start: () => this.loop.start(), stop: () => this.loop.stop() });
  }

  /** SQLite goes on writing to a file that has been deleted, without a word. */
  checkFile(): void {
    if (this.database.engine.hasLostFile()) {
      this.lose('The database file has been deleted or replaced under the server.');
    }
  }

  noteDamage(): void {
    this.lose('The database is damaged.');
  }

  private lose(reason: string): void {
    this.isLost = true;
    this.outages.begin(DATABASE, reason, RESTORE);
  }

  private note(error: unknown): void {
    if (/^SQLITE_(CORRUPT|NOTADB)/.test(codeOf(error) ?? '')) {
      this.noteDamage();
      return;
    }
    if (!(error instanceof DatabaseOutageError) || this.isLost) return;
    const [nowMs, before] = [this.clock.elapsedMs(), this.failures];
    this.failures = { firstMs: before?.firstMs ?? nowMs, lastMs: nowMs };
    if (!before) this.loop.wake();
    const isFull = ['SQLITE_FULL', '53100'].includes(codeOf(error.cause) ?? '');
    if (isFull) this.outages.begin(DATABASE, 'The database is on a full disk.', 'Free some space there.');
    // One failure may be a moment's, such as a connection that is made anew.
    else if (nowMs - this.failures.firstMs >= CALM_MS) {
      const remedy = `Check ${this.settings.databaseUrl ? 'PostgreSQL' : `the disk of ${this.settings.dataFolder}`}: ${error.message}`;
      this.outages.begin(DATABASE, 'The database cannot be written to.', remedy);
    }
  }

  private async probe(): Promise<number | null> {
    if (!this.failures || this.isLost) return null;
    // Its own failure is noted like any other.
    await this.database
      .write((tx) => PROBE.set(tx, randomBytes(PROBE_BYTES).toString('hex')), WriteScope.named('probe'))
      .catch(() => undefined);
    if (this.clock.elapsedMs() - this.failures.lastMs < CALM_MS) return SECOND_MS;
    this.failures = null;
    this.outages.end(DATABASE);
    return null;
  }
}
