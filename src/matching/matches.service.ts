import { randomUUID } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import type { PageQuery } from '../api/paging.js';
import { Clock } from '../common/time/clock.js';
import { sameUrlKey } from '../common/urls.js';
import { Database } from '../database/database.js';
import { inChunks } from '../database/sql.js';
import { Library } from '../library/library.js';
import { Pruning } from '../runtime/pruning.js';
import { WorkSignals } from '../runtime/work-signals.js';
import type { FoundSeries } from '../sources/search.js';
import { SyncService } from '../sync/index.js';
import type { MatchInput } from './match-inputs.js';
import type { MatchDetail, MatchPage, MatchView, RowsQuery, RowView } from './match.dto.js';
import { isApplied, type Match, type MatchRow, rankOf } from './match.entities.js';
import { MATCHES, matchRepository, type Tally } from './match.repository.js';
import { RegistryCheck } from './registry-check.js';
import { ResultViews } from './search/result-views.js';

/** Starts, shows and stops matches. */
@Injectable()
export class MatchesService {
  constructor(
    private readonly database: Database,
    private readonly results: ResultViews,
    private readonly registry: RegistryCheck,
    private readonly library: Library,
    private readonly signals: WorkSignals,
    private readonly clock: Clock,
    private readonly sync: SyncService,
    pruning: Pruning,
  ) {
    matchRepository.pruneWith(pruning);
  }

  async start({ kind, fromDomain, toDomain, rows }: MatchInput): Promise<MatchView> {
    const match: Match = {
      id: randomUUID(),
      kind,
      // Until all its rows are stored, so that a crash cannot leave a part that looks whole.
      status: 'cancelled',
      fromDomain: fromDomain ?? null,
      toDomain: toDomain ?? null,
      waitingFor: null,
      createdAt: this.clock.nowIso(),
    };
    await this.database.write((tx) => matchRepository.insert(tx, match), MATCHES);
    for (const some of inChunks([...rows.entries()])) {
      const stored: MatchRow[] = [];
      for (const [index, row] of some) stored.push(await this.newRow(match.id, index + 1, row));
      await this.database.write(async (tx) => {
        for (const row of stored) await matchRepository.insertRow(tx, row);
      }, MATCHES);
      await setImmediate();
    }
    return this.resume(match.id);
  }

  /** Goes on after a cancel, and looks again for the rows that a site gave no answer for or, once done, that no site had. */
  async resume(id: string): Promise<MatchView> {
    const match = await this.database.write(async (tx) => {
      await matchRepository.reopenIncomplete(tx, id);
      // A site may have been added since.
      if ((await matchRepository.get(tx, id)).status === 'done') await matchRepository.reopenUnfound(tx, id);
      await matchRepository.change(tx, id, { status: 'running' });
      return matchRepository.get(tx, id);
    }, MATCHES);
    this.signals.emit('matches');
    return this.viewOf(match);
  }

  /** What has been found stays, and can be applied. */
  async cancel(id: string): Promise<MatchView> {
    const match = await this.database.write(async (tx) => {
      await matchRepository.changeRunning(tx, id, { status: 'cancelled', waitingFor: null });
      return matchRepository.get(tx, id);
    }, MATCHES);
    this.signals.emit('revoked', id);
    return this.viewOf(match);
  }

  async remove(id: string): Promise<void> {
    await this.cancel(id);
    await this.database.write((tx) => matchRepository.remove(tx, id), MATCHES);
  }

  async list(query: PageQuery): Promise<MatchPage> {
    const { read } = this.database;
    const found = await matchRepository.newestFirst(read, query.slice);
    const matches = await Promise.all(found.map((match) => this.viewOf(match)));
    return { matches, ...query.describe(await matchRepository.count(read)) };
  }

  async detail(id: string, query: RowsQuery): Promise<MatchDetail> {
    const { read } = this.database;
    const view = await this.viewOf(await matchRepository.get(read, id));
    const found = await matchRepository.rows(read, id, query.confidence, query.slice);
    const rows = await Promise.all(found.map((row) => this.rowViewOf(row)));
    return { ...view, rows, ...query.describe(view.progress[query.confidence ?? 'total']) };
  }

  private async newRow(
    matchId: string,
    id: number,
    { title, clues, series }: MatchInput['rows'][number],
  ): Promise<MatchRow> {
    const candidates = series ? [{ ...series, otherTitles: undefined }] : [];
    const verdict = series && (await this.registry.weigh(clues, { confidence: 'sure', candidates, note: null }));
    const found = verdict ?? { confidence: null, candidates, note: null };
    const unapplied = { outcome: null, outcomeReason: null, seriesId: null };
    return { matchId, id, title, clues, ...found, rank: rankOf(found.confidence), isIncomplete: false, ...unapplied };
  }

  private async viewOf(match: Match): Promise<MatchView> {
    const tallies = await matchRepository.tallies(this.database.read, match.id);
    const count = (test: (tally: Tally) => boolean): number =>
      tallies.filter(test).reduce((sum, tally) => sum + tally.count, 0);
    return {
      id: match.id,
      kind: match.kind,
      status: match.status,
      from_domain: match.fromDomain,
      to_domain: match.toDomain,
      waiting_for: match.waitingFor,
      needs_manga_id: this.library.needsMangaId,
      progress: {
        total: count(() => true),
        completed: count(({ confidence }) => confidence !== null),
        sure: count(({ confidence }) => confidence === 'sure'),
        likely: count(({ confidence }) => confidence === 'likely'),
        none: count(({ confidence }) => confidence === 'none'),
        incomplete: count((tally) => Boolean(tally.is_incomplete) && !isApplied(tally)),
        applied: count(isApplied),
        ready: count((tally) => tally.confidence === 'sure' && !isApplied(tally)),
      },
      created_at: match.createdAt,
    };
  }

  /** With the series that an applied row became, which a person may have found by hand. */
  private async candidatesOf(row: MatchRow): Promise<FoundSeries[]> {
    const { candidates, seriesId } = row;
    const [series] = seriesId && isApplied(row) ? await this.sync.series.byIds(this.database.read, [seriesId]) : [];
    if (!series || candidates.some(({ url }) => sameUrlKey(url) === sameUrlKey(series.mangaUrl))) return candidates;
    return [
      { url: series.mangaUrl, title: series.seriesTitle, latestChapter: series.sourceLastChapter },
      ...candidates,
    ];
  }

  private async rowViewOf(row: MatchRow): Promise<RowView> {
    return {
      id: row.id,
      title: row.title,
      confidence: row.confidence,
      candidates: await this.results.of(await this.candidatesOf(row)),
      note: row.note,
      folder: row.clues.folder ?? null,
      manga_id: row.clues.mangaId ?? null,
      outcome: row.outcome,
      outcome_reason: row.outcomeReason,
      series_id: row.seriesId,
    };
  }
}
