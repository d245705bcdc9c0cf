import { setImmediate } from 'node:timers/promises';
import { ConflictException, Injectable } from '@nestjs/common';
import { uuid } from '../api/fields.js';
import { check } from '../api/validation.js';
import { Clock, HOUR_MS } from '../common/time/clock.js';
import { Settings } from '../config/settings.js';
import { Database } from '../database/database.js';
import { inChunks } from '../database/sql.js';
import type { Transaction } from '../database/transaction.js';
import { WriteScope } from '../database/write-scope.js';
import { SeriesFolders } from '../library/folder/series-folders.js';
import { type Series, SyncService, type Urgency } from '../sync/index.js';
import type { BulkOutcome, RowResult } from './dto/outcomes.js';
import { NewSeries } from './dto/series-input.js';
import { newSeries } from './series-columns.js';

/** Few enough that requests and chapters get their turn during a large import. */
const ROWS_PER_TRANSACTION = 200;

export type Row = { line?: number } & ({ input: unknown } | { problem: string });

/** The result of each series that an earlier row named, by its keys. */
type Seen = Map<string, RowResult>;

/** Adds series to the registry. */
@Injectable()
export class Registrar {
  constructor(
    private readonly database: Database,
    private readonly folders: SeriesFolders,
    private readonly clock: Clock,
    private readonly settings: Settings,
    private readonly sync: SyncService,
  ) {}

  register(input: NewSeries): Promise<Series> {
    return this.database.write((tx) => this.add(tx, input, 'single'), WriteScope.registry);
  }

  /**
   * The transaction's scope must cover the registry.
   * @throws HttpException before anything is written.
   */
  async add(tx: Transaction, input: NewSeries, urgency: Urgency): Promise<Series> {
    this.sync.identity.assertSound(input);
    const known = await this.sync.identity.findKnown(tx, input);
    if (known) throw new ConflictException(`Manga is already registered, with the manga_id ${known.mangaId}.`);
    const series = newSeries(input, await this.sync.identity.mangaIdFor(tx, input), this.clock.nowIso());
    const problem = await this.folders.problemWith(tx, series);
    if (problem) throw new ConflictException(problem);
    await tx.lock(WriteScope.series(series.mangaId));
    await this.sync.addSeries(tx, series, urgency);
    return series;
  }

  async registerMany(rows: readonly Row[], isDryRun = false): Promise<BulkOutcome> {
    const seen: Seen = new Map();
    const outcome: BulkOutcome = { created: 0, skipped: 0, requeued: 0, invalid: 0, results: [] };
    for (const chunk of inChunks(rows, ROWS_PER_TRANSACTION)) {
      // Which series the rows name is known only inside the transaction.
      await this.database.write(async (tx) => {
        for (const row of chunk) {
          const { result, keys = [] } = await this.submit(tx, row, seen, isDryRun);
          for (const key of keys) seen.set(key, result);
          outcome.results.push({ ...result, line: row.line });
        }
      }, WriteScope.everything);
      await setImmediate();
    }
    for (const { status } of outcome.results) outcome[status]++;
    return outcome;
  }

  /** Gives the keys by which a later row would name the same series. */
  private async submit(
    tx: Transaction,
    row: Row,
    seen: Seen,
    isDryRun: boolean,
  ): Promise<{ result: RowResult; keys?: string[] }> {
    if ('problem' in row) return { result: invalid(null, row.problem) };
    const { value: input, problem } = check(NewSeries, row.input);
    if (!input) return { result: invalid(row.input, problem) };
    const unsound = this.sync.identity.problemWith(input);
    if (unsound) return { result: invalid(input, unsound) };

    const keys = this.sync.identity.keysOf(input);
    const earlier = keys.map((key) => seen.get(key)).find(Boolean);
    if (earlier) return { result: { ...earlier, status: 'skipped', reason: 'An earlier row names the same series.' } };
    const known = await this.sync.identity.findKnown(tx, input);
    const result = known ? await this.resubmit(tx, known, isDryRun) : await this.create(tx, input, isDryRun);
    return result.status === 'invalid' ? { result } : { result, keys };
  }

  private async create(tx: Transaction, input: NewSeries, isDryRun: boolean): Promise<RowResult> {
    const series = newSeries(input, await this.sync.identity.mangaIdFor(tx, input), this.clock.nowIso());
    const problem = await this.folders.problemWith(tx, series);
    if (problem) return invalid(input, problem);
    if (!isDryRun) await this.sync.addSeries(tx, series, 'bulk');
    return { manga_id: series.mangaId, id: isDryRun ? null : series.id, status: 'created' };
  }

  private async resubmit(tx: Transaction, series: Series, isDryRun: boolean): Promise<RowResult> {
    const ids = { manga_id: series.mangaId, id: series.id };
    const reason = this.reasonToSkip(series);
    if (reason) return { ...ids, status: 'skipped', reason };
    if (!isDryRun) await this.sync.scanSeries(tx, series, 'bulk');
    return { ...ids, status: 'requeued' };
  }

  private reasonToSkip({ blocked, autoSyncEnabled, status, lastScanAttemptAt, createdAt }: Series): string | undefined {
    if (blocked) return 'It is registered, and blocked.';
    if (!autoSyncEnabled) return 'It is registered, with auto-sync off.';
    const { stalePublishedHours, staleRejectedHours, staleDefaultHours } = this.settings;
    const hours = {
      idle: stalePublishedHours,
      error: staleRejectedHours,
      scanning: staleDefaultHours,
      syncing: staleDefaultHours,
    };
    const isStale = this.clock.now() - Date.parse(lastScanAttemptAt ?? createdAt) >= hours[status] * HOUR_MS;
    return isStale ? undefined : 'It is registered, and still fresh.';
  }
}

function invalid(input: unknown, reason: string): RowResult {
  const mangaId = (input as { manga_id?: string } | null)?.manga_id;
  return { manga_id: (uuid.accepts(mangaId) ? mangaId : null) ?? null, id: null, status: 'invalid', reason };
}
