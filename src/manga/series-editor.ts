import { ConflictException, Injectable } from '@nestjs/common';
import type { Transaction } from '../database/transaction.js';
import { WriteScope } from '../database/write-scope.js';
import { SeriesFolders } from '../library/folder/series-folders.js';
import { type Series, SyncService } from '../sync/index.js';
import type { SeriesChanges } from './dto/series-input.js';
import { columnsFrom } from './series-columns.js';

/** Changes and removes series, once it has seen that the change clashes with no other. */
@Injectable()
export class SeriesEditor {
  constructor(
    private readonly sync: SyncService,
    private readonly folders: SeriesFolders,
  ) {}

  update(id: string, input: SeriesChanges): Promise<void> {
    return this.sync.withSeries(id, (tx, series) => this.change(tx, series, input), WriteScope.registry);
  }

  /**
   * The transaction's scope must cover the registry and the series.
   * @throws ConflictException before anything is written.
   */
  async change(tx: Transaction, series: Series, input: SeriesChanges): Promise<void> {
    await this.assertNoClash(tx, series, input);
    await this.sync.changeSeries(tx, series, columnsFrom(input));
  }

  /** Stops its work, and leaves the library alone. */
  remove(id: string): Promise<Series> {
    const remove = (tx: Transaction, series: Series): Promise<Series> =>
      this.sync.removeSeries(tx, series).then(() => series);
    return this.sync.withSeries(id, remove, WriteScope.registry);
  }

  /** @throws ConflictException */
  async assertNoClash(tx: Transaction, series: Series, input: SeriesChanges): Promise<void> {
    const { manga_url = series.mangaUrl, language = series.language, folder = null } = input;
    const isMoved = manga_url !== series.mangaUrl || language !== series.language;
    const twin = isMoved ? await this.sync.identity.findKnown(tx, { manga_url, language }) : null;
    if (twin && twin.id !== series.id) {
      throw new ConflictException(`manga_url is already registered, with the manga_id ${twin.mangaId}.`);
    }
    const problem = await this.folders.problemWith(tx, { folder, mangaId: series.mangaId });
    if (problem) throw new ConflictException(problem);
  }
}
