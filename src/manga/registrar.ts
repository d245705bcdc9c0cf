import { setImmediate } from 'node:timers/promises';
import { ConflictException, Injectable } from '@nestjs/common';
import { uuid } from '../common/api/fields.js';
import { check } from '../common/api/validation.js';
import { Clock, HOUR_MS } from '../common/time/clock.js';
import { Settings } from '../config/settings.js';
import { Database } from '../database/database.js';
import { inChunks } from '../database/sql.js';
import type { Transaction } from '../database/transaction.js';
import { SeriesFolders } from '../library/folder/series-folders.js';
import type { Urgency } from '../sync/scans/scan.entity.js';
import { SeriesIdentity } from '../sync/series/series-identity.js';
import { SeriesScans } from '../sync/series/series-scans.js';
import { Series } from '../sync/series/series.entity.js';
import type { BulkOutcome, RowResult } from './dto/outcomes.js';
import { NewSeries } from './dto/series-input.js';
import { newSeries } from './series-columns.js';

/** Few enough that requests and chapters get their turn during a large import. */
const ROWS_PER_TRANSACTION = 200;

export type Row = { line?: number } & ({ input: unknown } | { problem: string });

interface Submission {
  isDryRun: boolean;
  /** The result of each series that an earlier row named, by its keys. */
  seen: Map<string, RowResult>;
}

/** Adds series to the registry. */
@Injectable()
export class Registrar {
  constructor(
    private readonly database: Database,
    private readonly identity: SeriesIdentity,
    private readonly seriesScans: SeriesScans,
    private readonly folders: SeriesFolders,
    private readonly clock: Clock,
    private readonly settings: Settings,
  ) {}

  register(input: NewSeries): Promise<Series> {
    this.identity.assertSound(input);
    return this.database.write(async (tx) => {
      const known = await this.identity.findKnown(tx, input);
      if (known) throw new ConflictException(`Manga is already registered, with the manga_id ${known.mangaId}.`);
      const series = newSeries(input, await this.identity.mangaIdFor(tx, input), this.clock.nowIso());
      const problem = await this.folders.problemWith(tx, series);
      if (problem) throw new ConflictException(problem);
      return this.add(tx, series, 'single');
    });
  }

  async registerMany(rows: readonly Row[], isDryRun = false): Promise<BulkOutcome> {
    const submission = { isDryRun, seen: new Map<string, RowResult>() };
    const outcome: BulkOutcome = { created: 0, skipped: 0, requeued: 0, invalid: 0, results: [] };
    for (const chunk of inChunks(rows, ROWS_PER_TRANSACTION)) {
      await this.database.write(async (tx) => {
        for (const row of chunk) outcome.results.push({ ...(await this.submit(tx, row, submission)), line: row.line });
      });
      await setImmediate();
    }
    for (const { status } of outcome.results) outcome[status]++;
    return outcome;
  }

  private async submit(tx: Transaction, row: Row, { isDryRun, seen }: Submission): Promise<RowResult> {
    if ('problem' in row) return invalid(null, row.problem);
    const { value: input, problem } = check(NewSeries, row.input);
    if (!input) return invalid(row.input, problem);
    const unsound = this.identity.problemWith(input);
    if (unsound) return invalid(input, unsound);

    const keys = this.identity.keysOf(input);
    const earlier = keys.map((key) => seen.get(key)).find(Boolean);
    if (earlier) return { ...earlier, status: 'skipped', reason: 'An earlier row names the same series.' };
    const known = await this.identity.findKnown(tx, input);
    const result = known ? await this.resubmit(tx, known, isDryRun) : await this.create(tx, input, isDryRun);
    for (const key of result.status === 'invalid' ? [] : keys) seen.set(key, result);
    return result;
  }

  private async create(tx: Transaction, input: NewSeries, isDryRun: boolean): Promise<RowResult> {
    const series = newSeries(input, await this.identity.mangaIdFor(tx, input), this.clock.nowIso());
    const problem = await this.folders.problemWith(tx, series);
    if (problem) return invalid(input, problem);
    if (!isDryRun) await this.add(tx, series, 'bulk');
    return { manga_id: series.mangaId, id: isDryRun ? null : series.id, status: 'created' };
  }

  private async resubmit(tx: Transaction, series: Series, isDryRun: boolean): Promise<RowResult> {
    const ids = { manga_id: series.mangaId, id: series.id };
    const reason = this.reasonToSkip(series);
    if (reason) return { ...ids, status: 'skipped', reason };
    if (!isDryRun) await this.seriesScans.request(tx, series, 'bulk');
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

  private async add(tx: Transaction, series: Series, urgency: Urgency): Promise<Series> {
    await tx.insert(Series, series);
    if (series.autoSyncEnabled) await this.seriesScans.request(tx, series, urgency);
    return series;
  }
}

function invalid(input: unknown, reason: string): RowResult {
  const mangaId = (input as { manga_id?: string } | null)?.manga_id;
  return { manga_id: (uuid.accepts(mangaId) ? mangaId : null) ?? null, id: null, status: 'invalid', reason };
}
