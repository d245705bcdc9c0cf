import { Injectable, Logger, type OnModuleInit } from '@nestjs/common';
import { Clock, SECOND_MS } from '../common/time/clock.js';
import { deadlinesOf } from './columns.js';
import { Database } from './database.js';
import { sql, Sql } from './sql.js';
import { StoredValue } from './stored-value.js';
import type { Transaction } from './transaction.js';
import { WriteScope } from './write-scope.js';

const LAST_SEEN_TIME = new StoredValue<number>('last_seen_time');
const TOLERANCE_MS = SECOND_MS;

type RewindListener = (tx: Transaction, byMs: number) => Promise<void>;

/** A clock that is set back would leave every stored deadline far ahead. This moves them back along with it. */
@Injectable()
export class ClockWatch implements OnModuleInit {
  private readonly logger = new Logger(ClockWatch.name);
  private readonly listeners: RewindListener[] = [];
  private lastCheck?: { now: number; elapsedMs: number };

  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
  ) {}

  onModuleInit(): Promise<void> {
    return this.check();
  }

  /** For waits that are stored in some other form than a `DeadlineColumn`. Call it from a constructor. */
  onRewind(listener: RewindListener): void {
    this.listeners.push(listener);
  }

  async check(): Promise<void> {
    // Only a rewind touches other tables, so only it stops the fleet.
    const hasGoneBack = await this.database.write((tx) => this.compare(tx, false), WriteScope.housekeeping);
    if (hasGoneBack) await this.database.write((tx) => this.compare(tx, true), WriteScope.everything);
  }

  /** Says whether the clock has gone back. */
  private async compare(tx: Transaction, mayRewind: boolean): Promise<boolean> {
    const [now, elapsedMs] = [this.clock.now(), this.clock.elapsedMs()];
    const lastSeen = (await LAST_SEEN_TIME.get(tx)) ?? now;
    // How much time has passed since is known only if this process made the last check.
    const expected = lastSeen + (this.lastCheck?.now === lastSeen ? elapsedMs - this.lastCheck.elapsedMs : 0);
    const hasGoneBack = expected - now > TOLERANCE_MS;
    if (hasGoneBack && !mayRewind) return true;
    if (hasGoneBack) await this.rewind(tx, Math.round(expected - now));
    await LAST_SEEN_TIME.set(tx, now);
    tx.afterCommit(() => (this.lastCheck = { now, elapsedMs }));
    return hasGoneBack;
  }

  private async rewind(tx: Transaction, byMs: number): Promise<void> {
    this.logger.warn(`The clock went back by ${Math.round(byMs / SECOND_MS)} s. Waiting work is moved with it.`);
    for (const { target, tableName, columns } of this.database.entities) {
      for (const column of columns.filter(({ propertyName }) => deadlinesOf(target).includes(propertyName))) {
        const name = new Sql(`"${column.databaseName}"`);
        await tx.run(sql`UPDATE ${new Sql(`"${tableName}"`)} SET ${name} = ${name} - ${byMs} WHERE ${name} > 0`);
      }
    }
    for (const listener of this.listeners) await listener(tx, byMs);
  }
}
