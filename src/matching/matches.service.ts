import { randomUUID } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import type { PageQuery } from '../api/paging.js';
import { Clock } from '../common/time/clock.js';
import { Database } from '../database/database.js';
import { inChunks } from '../database/sql.js';
import { Pruning } from '../runtime/pruning.js';
import { WorkSignals } from '../runtime/work-signals.js';
import type { MatchInput } from './match-inputs.js';
import { MatchViews } from './match-views.js';
import type { MatchDetail, MatchPage, MatchView, RowsQuery } from './match.dto.js';
import { type Match, type MatchRow, rankOf } from './match.entities.js';
import { MATCHES, matchRepository } from './match.repository.js';
import { RegistryCheck } from './registry-check.js';

/** Starts, lists and stops matches. */
@Injectable()
export class MatchesService {
  constructor(
    private readonly database: Database,
    private readonly views: MatchViews,
    private readonly registry: RegistryCheck,
    private readonly signals: WorkSignals,
    private readonly clock: Clock,
    pruning: Pruning,
  ) {
    matchRepository.pruneWith(pruning);
  }

  async start({ kind, fromDomain, toDomain, rows }: MatchInput): Promise<MatchView> {
    const match: Match = {
      id: randomUUID(),
      kind,
      // It counts as cancelled until all its rows are stored, so that a crash cannot leave a part that looks whole.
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
    return this.views.of(match);
  }

  /** What has been found stays, and can be applied. */
  async cancel(id: string): Promise<MatchView> {
    const match = await this.database.write(async (tx) => {
      await matchRepository.changeRunning(tx, id, { status: 'cancelled', waitingFor: null });
      return matchRepository.get(tx, id);
    }, MATCHES);
    this.signals.emit('revoked', id);
    return this.views.of(match);
  }

  async remove(id: string): Promise<void> {
    await this.cancel(id);
    await this.database.write((tx) => matchRepository.remove(tx, id), MATCHES);
  }

  async list(query: PageQuery): Promise<MatchPage> {
    const { read } = this.database;
    const found = await matchRepository.newestFirst(read, query.slice);
    const matches = await Promise.all(found.map((match) => this.views.of(match)));
    return { matches, ...query.describe(await matchRepository.count(read)) };
  }

  async detail(id: string, query: RowsQuery): Promise<MatchDetail> {
    const { read } = this.database;
    const view = await this.views.of(await matchRepository.get(read, id));
    const found = await matchRepository.rows(read, id, query.confidence, query.slice);
    const rows = await Promise.all(found.map((row) => this.views.ofRow(row)));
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
}
