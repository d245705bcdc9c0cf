import { Injectable } from '@nestjs/common';
import { Clock, DAY_MS, dayOf, MINUTE_MS } from '../common/time/clock.js';
import { Database } from '../database/database.js';
import { sql } from '../database/sql.js';
import type { Transaction } from '../database/transaction.js';
import { below } from '../database/where.js';
import { Events } from '../events/events.js';
import { Pruning } from '../runtime/pruning.js';
import type { DelayBand } from './overview.dto.js';
import { ReleaseDelay } from './release-delay.entity.js';

/** The longest delay of each band. Stored rows name a band by its place, so none is put in between. */
const BAND_MINUTES = [5, 15, 60, 6 * 60, 24 * 60, null];
const DAYS_KEPT = 30;

/** Counts the time from a release to the library, for the overview's chart. */
@Injectable()
export class ReleaseDelays {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    events: Events,
    pruning: Pruning,
  ) {
    pruning.addRows(ReleaseDelay, () => ({ day: below(this.firstDay()) }));
    events.observe('chapter.ended', async (tx, { since_release_ms: ms }) => ms !== undefined && this.count(tx, ms));
  }

  async bands(): Promise<DelayBand[]> {
    const rows = await this.database.read.find(ReleaseDelay, sql`day >= ${this.firstDay()}`);
    return BAND_MINUTES.map((minutes, place) => ({
      up_to_minutes: minutes,
      chapters: rows.filter(({ band }) => band === place).reduce((sum, { chapters }) => sum + chapters, 0),
    }));
  }

  private async count(tx: Transaction, delayMs: number): Promise<void> {
    const band = BAND_MINUTES.findIndex((minutes) => minutes === null || delayMs <= minutes * MINUTE_MS);
    const added = sql`ON CONFLICT (day, band) DO UPDATE SET chapters = release_delays.chapters + 1`;
    await tx.insert(ReleaseDelay, { day: dayOf(this.clock.now()), band, chapters: 1 }, added);
  }

  private firstDay(): string {
    return dayOf(this.clock.now() - (DAYS_KEPT - 1) * DAY_MS);
  }
}
