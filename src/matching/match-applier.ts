import { setImmediate } from 'node:timers/promises';
import { BadRequestException, HttpException, Injectable } from '@nestjs/common';
import { check } from '../api/validation.js';
import { sameUrlKey } from '../common/urls.js';
import { Settings } from '../config/settings.js';
import { Database } from '../database/database.js';
import { inChunks } from '../database/sql.js';
import type { Transaction } from '../database/transaction.js';
import { WriteScope } from '../database/write-scope.js';
import type { Author } from '../history/author.js';
import { History } from '../history/history.js';
import { NewSeries } from '../manga/dto/series-input.js';
import { NamedFolders } from '../manga/named-folders.js';
import { Registrar } from '../manga/registrar.js';
import { SeriesEditor } from '../manga/series-editor.js';
import { type Series, SyncService } from '../sync/index.js';
import { type Applied, Choice } from './match.dto.js';
import { isApplied, type Match, type MatchRow, type Outcome, rankOf } from './match.entities.js';
import { matchRepository } from './match.repository.js';
import { RegistryCheck } from './registry-check.js';

const ROWS_PER_TRANSACTION = 50;

interface Result {
  outcome: Outcome;
  reason?: string;
  series?: Series;
}

/** The rows of one transaction. */
interface Batch {
  author: Author;
  namedFolders: NamedFolders;
}

/** Acts on a match's rows. Each row's outcome is stored with its effect, so none is applied twice. */
@Injectable()
export class MatchApplier {
  constructor(
    private readonly database: Database,
    private readonly registrar: Registrar,
    private readonly editor: SeriesEditor,
    private readonly registry: RegistryCheck,
    private readonly sync: SyncService,
    private readonly settings: Settings,
    private readonly history: History,
  ) {}

  async apply(id: string, given: readonly unknown[], sender: Author): Promise<Applied> {
    const author = this.history.bulk(sender, 'bulk.matched', 'Applied a match to {count} series.', { match_id: id });
    const match = await matchRepository.get(this.database.read, id);
    const rows = await matchRepository.rows(this.database.read, id);
    const choices = readChoices(given, rows);
    const isWanted = (row: MatchRow): boolean =>
      choices.has(row.id) ? choices.get(row.id)?.manga_url !== null : row.confidence === 'sure';
    // A person's choice goes first, in case a sure row wants the same series.
    const wanted = rows
      .filter((row) => isWanted(row) && !isApplied(row))
      .sort((a, b) => Number(choices.has(b.id)) - Number(choices.has(a.id)));
    const applied: Applied = { registered: 0, adopted: 0, moved: 0, unchanged: 0, failed: 0, results: [] };
    for (const some of inChunks(
      wanted.map((row) => row.id),
      ROWS_PER_TRANSACTION,
    )) {
      // Which series the rows name is known only inside the transaction.
      await this.database.write(async (tx) => {
        const batch = { author, namedFolders: new NamedFolders(this.sync) };
        for (const row of await matchRepository.rowsWithIds(tx, id, some)) {
          if (isApplied(row)) continue;
          const { outcome, reason = null, series } = await this.applyRow(tx, match, row, batch, choices.get(row.id));
          const seriesId = series?.id ?? null;
          await matchRepository.changeRow(tx, row, { outcome, outcomeReason: reason, seriesId });
          applied.results.push({ id: row.id, title: row.title, outcome, reason, series_id: seriesId });
        }
      }, WriteScope.everything);
      await setImmediate();
    }
    for (const { outcome } of applied.results) applied[outcome]++;
    return applied;
  }

  private async applyRow(tx: Transaction, match: Match, row: MatchRow, batch: Batch, choice?: Choice): Promise<Result> {
    const url = choice?.manga_url ?? row.candidates[0]?.url;
    if (!url) return { outcome: 'failed', reason: 'Nothing was found for it. Give it an address.' };
    try {
      return await (match.kind === 'move'
        ? this.move(tx, match, row, url, batch.author)
        : this.add(tx, row, url, batch, choice));
    } catch (error) {
      if (error instanceof HttpException) return { outcome: 'failed', reason: error.message };
      throw error;
    }
  }

  private async move(
    tx: Transaction,
    { fromDomain }: Match,
    { clues }: MatchRow,
    url: string,
    author: Author,
  ): Promise<Result> {
    const series = await this.sync.series.find(tx, clues.mangaId ?? '');
    if (!series) return { outcome: 'failed', reason: 'The series has been removed.' };
    if (series.sourceDomain !== fromDomain) {
      return { outcome: 'unchanged', reason: `Its source is ${series.sourceDomain} by now.`, series };
    }
    const fallbacks = series.fallbackUrls.filter((fallback) => sameUrlKey(fallback) !== sameUrlKey(url));
    await this.editor.change(tx, series, { manga_url: url, fallback_urls: fallbacks }, author);
    return { outcome: 'moved', series };
  }

  private async add(
    tx: Transaction,
    row: MatchRow,
    url: string,
    { author, namedFolders }: Batch,
    choice?: Choice,
  ): Promise<Result> {
    const { clues, candidates } = row;
    const { folder } = clues;
    const { value: input, problem } = check(NewSeries, {
      manga_url: url,
      manga_id: choice?.manga_id ?? clues.mangaId,
      series_title: candidates.find((candidate) => candidate.url === url)?.title,
      language: clues.language === this.settings.defaultLanguage ? undefined : clues.language,
      excluded_groups: clues.excludedGroups,
      tags: clues.tags,
      folder,
    });
    if (!input) return { outcome: 'failed', reason: problem };
    const known = await this.sync.identity.findKnown(tx, input);
    if (!known) {
      const isDecided = choice !== undefined || input.manga_id !== undefined;
      const doubt =
        !isDecided && (await this.registry.weighAgain(tx, clues, { confidence: 'sure', candidates, note: null }));
      if (doubt) {
        await matchRepository.changeRow(tx, row, { ...doubt, rank: rankOf(doubt.confidence) });
        return { outcome: 'failed', reason: doubt.note ?? undefined };
      }
      return {
        outcome: folder ? 'adopted' : 'registered',
        series: await this.registrar.add(tx, input, 'bulk', author, namedFolders),
      };
    }
    if (!folder || known.folder === folder) {
      return { outcome: 'unchanged', reason: 'It is registered already.', series: known };
    }
    // In another folder, whatever that lacks would be fetched again.
    if (known.folder !== null || known.backendChapterCount > 0) {
      const reason = `"${known.seriesTitle}" is registered already, with another folder. Move these files there.`;
      return { outcome: 'failed', reason, series: known };
    }
    await this.editor.change(tx, known, { folder }, author);
    return { outcome: 'adopted', series: known };
  }
}

function readChoices(given: readonly unknown[], rows: readonly MatchRow[]): Map<number, Choice> {
  const ids = new Set(rows.map(({ id }) => id));
  const choices = given.map((one, index) => {
    const { value, problem = 'No row has this id.' } = check(Choice, one);
    if (!value || !ids.has(value.id)) {
      throw new BadRequestException(`choices has a fault in item ${index + 1}: ${problem}`);
    }
    return value;
  });
  return new Map(choices.map((choice) => [choice.id, choice]));
}
