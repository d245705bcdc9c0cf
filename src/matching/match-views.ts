import { Injectable } from '@nestjs/common';
import { sameUrlKey } from '../common/urls.js';
import { Database } from '../database/database.js';
import { Library } from '../library/library.js';
import type { FoundSeries } from '../sources/search.js';
import { SyncService } from '../sync/index.js';
import type { MatchView, RowView } from './match.dto.js';
import { isApplied, type Match, type MatchRow } from './match.entities.js';
import { matchRepository, type Tally } from './match.repository.js';
import { ResultViews } from './search/result-views.js';

/** A match and its rows, as the API shows them. */
@Injectable()
export class MatchViews {
  constructor(
    private readonly database: Database,
    private readonly results: ResultViews,
    private readonly library: Library,
    private readonly sync: SyncService,
  ) {}

  async of(match: Match): Promise<MatchView> {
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

  async ofRow(row: MatchRow): Promise<RowView> {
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
}
