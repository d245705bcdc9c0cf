import { ConflictException, Injectable } from '@nestjs/common';
import type { Transaction } from '../database/transaction.js';
import { WriteScope } from '../database/write-scope.js';
import { type Author, THE_SERVICE } from '../history/author.js';
import { assertUnchangedSince, type Difference, listNames } from '../history/difference.js';
import { History } from '../history/history.js';
import type { SeriesFolder } from '../library/folder/folder.entities.js';
import { SeriesFolders } from '../library/folder/series-folders.js';
import { Library } from '../library/library.js';
import { type RemovedSeries, type Series, SyncService } from '../sync/index.js';
import type { SeriesChanges } from './dto/series-input.js';
import { NamedFolders } from './named-folders.js';
import { columnsFrom } from './series-columns.js';
import { differenceMadeBy, type SeriesSettings, settingsOf } from './series-settings.js';

/** What it takes to undo a change. */
export interface Revision extends Difference<SeriesSettings> {
  /** The folder that the series had, which its `folder` option need not have named. */
  folder?: SeriesFolder | null;
  needsTitle?: boolean;
}

/** What it takes to undo a delete. */
export interface Removal extends RemovedSeries {
  folder: SeriesFolder | null;
  libraryKind: string;
}

/** Changes and removes series, and takes that back, once it has seen that the result clashes with no other. */
@Injectable()
export class SeriesEditor {
  constructor(
    private readonly sync: SyncService,
    private readonly folders: SeriesFolders,
    private readonly library: Library,
    private readonly history: History,
  ) {}

  update(id: string, input: SeriesChanges, author = THE_SERVICE): Promise<void> {
    return this.sync.withSeries(id, (tx, series) => this.change(tx, series, input, author), WriteScope.registry);
  }

  /**
   * The transaction's scope must cover the registry and the series.
   * @throws ConflictException before anything is written.
   */
  async change(tx: Transaction, series: Series, input: SeriesChanges, author: Author): Promise<void> {
    await this.assertNoClash(tx, series, input);
    await this.store(tx, series, input, author);
  }

  /** @throws ConflictException before anything is written. */
  async undoChange(tx: Transaction, series: Series, revision: Revision, author: Author): Promise<void> {
    assertUnchangedSince(revision, settingsOf(series));
    await this.assertNoClash(tx, series, {
      ...revision.before,
      folder: revision.folder?.path ?? revision.before.folder,
    });
    await this.store(tx, series, revision.before, author, { needsTitle: revision.needsTitle });
    if (revision.folder !== undefined) await this.folders.giveBack(tx, series.mangaId, revision.folder);
  }

  /** Stops its work, and leaves the library alone. */
  remove(id: string, author = THE_SERVICE): Promise<Series> {
    const remove = async (tx: Transaction, series: Series): Promise<Series> => {
      const folder = await this.folders.assignedTo(series.mangaId, tx);
      const undo: Removal = { ...(await this.sync.removeSeries(tx, series)), folder, libraryKind: this.library.kind };
      const data = { before: settingsOf(series) };
      await this.history.record(tx, author, {
        type: 'series.deleted',
        series,
        message: 'Deleted the series.',
        data,
        undo,
      });
      return series;
    };
    return this.sync.withSeries(id, remove, WriteScope.registry);
  }

  /** @throws ConflictException before anything is written. */
  async undoRemoval(tx: Transaction, removal: Removal, author: Author): Promise<void> {
    const { series, folder, libraryKind } = removal;
    const { mangaId, mangaUrl, language } = series;
    if (libraryKind !== this.library.kind) {
      throw new ConflictException('The library is of another kind by now. Add the series anew.');
    }
    const twin = await this.sync.identity.findKnown(tx, { manga_id: mangaId, manga_url: mangaUrl, language });
    if (twin) throw new ConflictException(`It has been registered again, as "${twin.seriesTitle}". Delete that first.`);
    const problem = await this.problemWithFolder(tx, mangaId, folder?.path ?? series.folder);
    if (problem) throw new ConflictException(`Its ${problem}`);
    await this.folders.giveBack(tx, mangaId, folder);
    await this.sync.restoreSeries(tx, removal);
    await this.history.record(tx, author, { type: 'series.restored', series, message: 'Brought the series back.' });
  }

  /** @throws ConflictException */
  async assertNoClash(tx: Transaction, series: Series, input: SeriesChanges): Promise<void> {
    const { manga_url = series.mangaUrl, language = series.language, folder = null } = input;
    const isMoved = manga_url !== series.mangaUrl || language !== series.language;
    const twin = isMoved ? await this.sync.identity.findKnown(tx, { manga_url, language }) : null;
    if (twin && twin.id !== series.id) {
      throw new ConflictException(`manga_url is already registered, with the manga_id ${twin.mangaId}.`);
    }
    const problem = await this.problemWithFolder(tx, series.mangaId, folder, series.folder);
    if (problem) throw new ConflictException(problem);
  }

  /** Two series may have named one folder in an older release, which must not stop their other edits. */
  private async problemWithFolder(
    tx: Transaction,
    mangaId: string,
    folder: string | null,
    before: string | null = null,
  ): Promise<string | undefined> {
    const problem = await this.folders.problemWith(tx, { mangaId, folder });
    return problem ?? (folder === before ? undefined : new NamedFolders(this.sync).take(tx, { mangaId, folder }));
  }

  private async store(
    tx: Transaction,
    series: Series,
    input: SeriesChanges,
    author: Author,
    { needsTitle }: Partial<Series> = {},
  ): Promise<void> {
    const difference = differenceMadeBy(input, series);
    const columns = { ...columnsFrom(input), ...(needsTitle && { needsTitle }) };
    await this.sync.changeSeries(tx, series, columns);
    if (!difference) return;
    const undo: Revision = {
      ...difference,
      folder: 'folder' in difference.after ? await this.folders.assignedTo(series.mangaId, tx) : undefined,
      needsTitle: 'series_title' in difference.after && series.needsTitle,
    };
    const message = `Changed its ${listNames(difference)}.`;
    await this.history.record(tx, author, {
      type: 'series.changed',
      series: { ...series, ...columns },
      message,
      data: difference,
      undo,
    });
  }
}
