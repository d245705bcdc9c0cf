import { Logger } from '@nestjs/common';
import { type Clock, SECOND_MS } from '../common/time/clock.js';
import type { Database } from '../database/database.js';
import { sql } from '../database/sql.js';

/** Delays and leases are compared across machines, so this sets every process's `Clock` by the database's. */
export class DatabaseClock {
  private hasWarned = false;

  private constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly leaseMs: number,
  ) {}

  /** The clock is set before any module starts, or a machine that is behind would take that for a jump. */
  static async start(database: Database, clock: Clock, leaseMs: number): Promise<DatabaseClock> {
    const databaseClock = new DatabaseClock(database, clock, leaseMs);
    await databaseClock.follow();
    return databaseClock;
  }

  async follow(): Promise<void> {
    const before = Date.now();
    const theirs = await this.database.read.value<number>(
      sql`SELECT (EXTRACT(EPOCH FROM clock_timestamp()) * 1000)::float8`,
    );
    const after = Date.now();
    // Their time was read somewhere between ours. An offset that agrees with that is left alone.
    const [least, most] = [Math.floor(theirs ?? 0) - after, Math.ceil(theirs ?? 0) - before];
    this.clock.keepOffsetWithin(least, most);
    this.warnIfFarOff();
  }

  /** BullMQ's locks go by each machine's own clock. */
  private warnIfFarOff(): void {
    const offByMs = Math.abs(this.clock.offsetMs);
    const isFarOff = offByMs > this.leaseMs / 5;
    if (isFarOff && !this.hasWarned) {
      new Logger(DatabaseClock.name).warn(
        `This machine's clock is ${(offByMs / SECOND_MS).toFixed(1)} s off PostgreSQL's, ` +
          'so workers may take work from each other. Set both by NTP.',
      );
    }
    this.hasWarned = isFarOff;
  }
}
