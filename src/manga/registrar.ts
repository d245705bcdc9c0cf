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
import { type Author, THE_SERVICE } from '../history/author.js';
import { History } from '../history/history.js';
import { SeriesFolders } from '../library/folder/series-folders.js';
import { type Series, SyncService, type Urgency } from '../sync/index.js';
import type { BulkOutcome, RowResult } from './dto/outcomes.js';
import { NewSeries } from './dto/series-input.js';
import { NamedFolders } from './named-folders.js';
import { newSeries } from './series-columns.js';

/** Few enough that requests and chapters get their turn during a large import. */
const ROWS_PER_TRANSACTION = 200;

export type Row = { line?: number } & ({ input: unknown } | { problem: string });

/** A row that names a registered series. */
export interface KnownRow {
  tx: Transaction;
  series: Series;
  input: NewSeries;
  namedFolders: NamedFolders;
  /** Scans it again if it is stale. */
  resubmit: () => Promise<RowResult>;
}

export type Reviser = (row: KnownRow) => Promise<RowResult>;

interface Batch {
  isDryRun: boolean;
  reviser?: Reviser;
  author: Author;
  /** The result of each series that an earlier row named, by its keys. */
  seen: Map<string, RowResult>;
  namedFolders: NamedFolders;
}

/** Adds series to the registry. */
@Injectable()
export class Registrar {
  constructor(
    private readonly database: Database,
    private readonly folders: SeriesFolders,
    private readonly clock: Clock,
    private readonly settings: Settings,
    private readonly sync: SyncService,
    private readonly history: History,
  ) {}

  register(input: NewSeries, author = THE_SERVICE): Promise<Series> {
    return this.database.write((tx) => this.add(tx, input, 'single', author), WriteScope.registry);
  }

  /**
   * The transaction's scope must cover the registry.
   * @throws HttpException before anything is written.
   */
  async add(
    tx: Transaction,
    input: NewSeries,
    urgency: Urgency,
    author: Author,
    namedFolders = new NamedFolders(this.sync),
  ): Promise<Series> {
    this.sync.identity.assertSound(input);
    const known = await this.sync.identity.findKnown(tx, input);
    if (known) throw new ConflictException(`Manga is already registered, with the manga_id ${known.mangaId}.`);
    const series = newSeries(input, await this.sync.identity.mangaIdFor(tx, input), this.clock.nowIso());
    const problem = (await this.folders.problemWith(tx, series)) ?? (await namedFolders.take(tx, series));
    if (problem) throw new ConflictException(problem);
    await tx.lock(WriteScope.series(series.mangaId));
    await this.store(tx, series, urgency, author);
    return series;
  }

  /** Without a `reviser`, the settings of a series that is registered already are left alone. */
  async registerMany(
    rows: readonly Row[],
    isDryRun = false,
    reviser?: Reviser,
    sender = THE_SERVICE,
  ): Promise<BulkOutcome> {
    const author = sender.bulk ? sender : this.history.bulk(sender, 'bulk.added', 'Added {count} series.');
    const batch: Batch = { isDryRun, reviser, author, seen: new Map(), namedFolders: new NamedFolders(this.sync) };
    const results: RowResult[] = [];
    for (const chunk of inChunks(rows, ROWS_PER_TRANSACTION)) {
      // Which series the rows name is known only inside the transaction.
      await this.database.write(async (tx) => {
        for (const row of chunk) results.push({ ...(await this.submit(tx, row, batch)), line: row.line });
      }, WriteScope.everything);
      await setImmediate();
    }
    const count = (wanted: RowResult['status']): number => results.filter(({ status }) => status === wanted).length;
    return {
      created: count('created'),
      skipped: count('skipped'),
      requeued: count('requeued'),
      invalid: count('invalid'),
      results,
    };
  }

  private async submit(tx: Transaction, row: Row, batch: Batch): Promise<RowResult> {
    if ('problem' in row) return invalid(null, row.problem);
    const { value: input, problem } = check(NewSeries, row.input);
    if (!input) return invalid(row.input, problem);
    const unsound = this.sync.identity.problemWith(input);
    if (unsound) return invalid(input, unsound);

    const keys = this.sync.identity.keysOf(input);
    const earlier = keys.map((key) => batch.seen.get(key)).find(Boolean);
    if (earlier) {
      const { manga_id, id, line } = earlier;
      const reason = `${line === undefined ? 'An earlier row' : `Line ${line}`} names the same series.`;
      return { manga_id, id, status: 'skipped', reason };
    }
    const known = await this.sync.identity.findKnown(tx, input);
    const result = known ? await this.revise(tx, known, input, batch) : await this.create(tx, input, batch);
    if (result.status === 'invalid') return result;
    for (const key of keys) batch.seen.set(key, { ...result, line: row.line });
    return result;
  }

  private async create(
    tx: Transaction,
    input: NewSeries,
    { isDryRun, namedFolders, author }: Batch,
  ): Promise<RowResult> {
    const series = newSeries(input, await this.sync.identity.mangaIdFor(tx, input), this.clock.nowIso());
    const problem = (await this.folders.problemWith(tx, series)) ?? (await namedFolders.take(tx, series));
    if (problem) return invalid(input, problem);
    if (!isDryRun) await this.store(tx, series, 'bulk', author);
    return { manga_id: series.mangaId, id: isDryRun ? null : series.id, status: 'created' };
  }

  private async store(tx: Transaction, series: Series, urgency: Urgency, author: Author): Promise<void> {
    await this.sync.addSeries(tx, series, urgency);
    const [message, data] = [`Added the series, from ${series.sourceDomain}.`, { manga_url: series.mangaUrl }];
    await this.history.record(tx, author, { type: 'series.added', series, message, data });
  }

  private revise(tx: Transaction, series: Series, input: NewSeries, batch: Batch): Promise<RowResult> {
    const { reviser, namedFolders, isDryRun } = batch;
    const resubmit = (): Promise<RowResult> => this.resubmit(tx, series, isDryRun);
    return reviser ? reviser({ tx, series, input, namedFolders, resubmit }) : resubmit();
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
