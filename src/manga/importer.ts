import { ConflictException, Injectable } from '@nestjs/common';
import { inSteps } from '../common/in-steps.js';
import type { Author } from '../history/author.js';
import { History } from '../history/history.js';
import { SeriesFolders } from '../library/folder/series-folders.js';
import { quoted } from './csv/import-row.js';
import type { ImportRow, SeriesFile } from './csv/read-series-file.js';
import type { ImportQuery } from './dto/import-query.js';
import type { ImportOutcome, RowResult } from './dto/outcomes.js';
import type { SeriesChanges } from './dto/series-input.js';
import { type KnownRow, Registrar } from './registrar.js';
import { editsIn } from './row-edits.js';
import { SeriesEditor } from './series-editor.js';

const NOT_APPLIED = 'Its edits were not applied, since this import only adds series.';
const FILES_STAY = 'Its files stay in the old folder, and are fetched again. To take them along, move the series.';

/** Registers the series of a file, and applies its edits to those that are registered already. */
@Injectable()
export class Importer {
  constructor(
    private readonly registrar: Registrar,
    private readonly editor: SeriesEditor,
    private readonly folders: SeriesFolders,
    private readonly history: History,
  ) {}

  async import({ rows, fields, notes }: SeriesFile, query: ImportQuery, sender: Author): Promise<ImportOutcome> {
    const author = this.history.bulk(
      sender,
      query.mode === 'update' ? 'bulk.changed' : 'bulk.added',
      'Imported {count} series.',
    );
    const isDryRun = query.dry_run === 'true';
    const revise = (row: KnownRow): Promise<RowResult> =>
      query.mode === 'update' ? this.update(row, fields, isDryRun, author) : this.leave(row, fields);
    const { results, ...counts } = await this.registrar.registerMany(rows, isDryRun, revise, author);

    const updated = results.filter(({ status }) => status === 'updated').length;
    return {
      ...counts,
      updated,
      unapplied: results.filter(({ after }) => after).length - updated,
      notes: [...notes],
      results: await inSteps(results, (result, index) => explain(result, rows[index])),
    };
  }

  private async leave(row: KnownRow, fields: readonly string[]): Promise<RowResult> {
    const { edits } = await this.compare(row, fields);
    const result = await row.resubmit();
    return edits ? { ...result, ...edits, series_title: row.series.seriesTitle, reason: NOT_APPLIED } : result;
  }

  private async update(
    row: KnownRow,
    fields: readonly string[],
    isDryRun: boolean,
    author: Author,
  ): Promise<RowResult> {
    const { series, tx } = row;
    const ids = { manga_id: series.mangaId, id: series.id };
    const { edits, assignedFolder } = await this.compare(row, fields);
    if (!edits) return { ...ids, status: 'skipped', reason: 'It is registered, with these settings.' };
    const problem = await this.problemWith(row, edits.after);
    if (problem) return { ...ids, status: 'invalid', reason: problem };

    if (!isDryRun) await this.editor.change(tx, series, edits.after, author);
    const leavesFiles = edits.after.folder && assignedFolder !== undefined && series.backendChapterCount > 0;
    const warning = leavesFiles ? { reason: FILES_STAY } : {};
    return { ...ids, status: 'updated', ...edits, series_title: series.seriesTitle, ...warning };
  }

  private async compare({ tx, series, input }: KnownRow, fields: readonly string[]) {
    const assignedFolder = (await this.folders.pathsOf(tx, input.folder ? [series] : [])).get(series.mangaId);
    return { edits: editsIn(input, fields, series, assignedFolder), assignedFolder };
  }

  private async problemWith(
    { tx, series, namedFolders }: KnownRow,
    changes: SeriesChanges,
  ): Promise<string | undefined> {
    try {
      await this.editor.assertNoClash(tx, series, changes);
    } catch (error) {
      if (error instanceof ConflictException) return error.message;
      throw error;
    }
    return namedFolders.take(tx, { mangaId: series.mangaId, folder: changes.folder ?? null });
  }
}

/** Whoever mends the file looks for the row by its title, and for the cell by its value. */
function explain(result: RowResult, row: ImportRow | undefined): RowResult {
  const { reason, status } = result;
  if (!row || reason === undefined || result.series_title !== undefined) return result;
  const title = 'input' in row ? row.input.series_title : row.title;
  const full = 'input' in row && status === 'invalid' ? withValues(reason, row.input) : reason;
  return { ...result, reason: typeof title === 'string' ? `${quoted(title)}: ${full}` : full };
}

/** Each clause of a reason begins with its field. */
function withValues(reason: string, input: Record<string, unknown>): string {
  return reason.replace(/(?<=^|; )[a-z_]+(?= )/g, (field) => {
    if (!Object.hasOwn(input, field)) return field;
    const value = input[field];
    const text = Array.isArray(value) ? value.join('|') : value;
    return `${field} ${quoted(typeof text === 'string' ? text : JSON.stringify(text))}`;
  });
}
