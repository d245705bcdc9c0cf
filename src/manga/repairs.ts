import { Injectable, NotFoundException } from '@nestjs/common';
import { ascending, distinct } from '../common/lists.js';
import { Database } from '../database/database.js';
import { type Author, THE_SERVICE } from '../history/author.js';
import { History } from '../history/history.js';
import { leftOutBy, SyncService } from '../sync/index.js';
import type { VerifyOutcome } from './dto/outcomes.js';
import { LibraryFiles } from './library-files.js';
import { assertNotBlocked } from './series-actions.js';

/** Finds the folder library's damaged chapters, and has them fetched again. */
@Injectable()
export class Repairs {
  constructor(
    private readonly database: Database,
    private readonly files: LibraryFiles,
    private readonly sync: SyncService,
    private readonly history: History,
  ) {}

  async verify(id: string, repair: boolean, signal?: AbortSignal, author = THE_SERVICE): Promise<VerifyOutcome> {
    const series = await this.sync.series.get(this.database.read, id);
    this.files.assertFolderLibrary();
    if (repair) assertNotBlocked(series);
    // Read before the folder, so that a chapter which arrives meanwhile is not taken for gone.
    const records = await this.sync.chapters.ofSeries(this.database.read, series.mangaId);
    const { checked, damage, held, volumes } = await this.files.verify(await this.sync.librarySeriesOf(series), signal);

    const damaged = ascending(distinct(damage.flatMap(({ number }) => number ?? [])));
    const [hasFile, isLeftOut] = [new Set(held), leftOutBy(series)];
    const once = records
      .filter(({ inLibrary, publishedAt }) => inLibrary || publishedAt !== null)
      .filter(({ libraryId }) => libraryId === null || !volumes.includes(libraryId));
    const missing = once.map(({ number }) => number).filter((number) => !hasFile.has(number) && !isLeftOut(number));
    const wanted = repair ? ascending([...damaged, ...missing]) : [];
    const repairing = wanted.length > 0 ? await this.fetchAgain(id, wanted, author) : [];
    const unrepairable = wanted.filter((number) => !repairing.includes(number));
    return { checked, damaged, files: damage, missing, repairing, unrepairable };
  }

  async refetch(id: string, number: number, author = THE_SERVICE): Promise<void> {
    await this.sync.series.get(this.database.read, id);
    this.files.assertFolderLibrary();
    const fetching = await this.fetchAgain(id, [number], author);
    if (fetching.length === 0) throw new NotFoundException(`The latest scan found no source for chapter ${number}.`);
  }

  /** Gives the numbers that a source has. */
  private fetchAgain(id: string, numbers: number[], author: Author): Promise<number[]> {
    return this.sync.withSeries(id, async (tx, series) => {
      assertNotBlocked(series);
      const fetching = await this.sync.refetch(tx, series, numbers);
      for (const chapterNumber of fetching) {
        const message = `Asked for chapter ${chapterNumber} again.`;
        await this.history.record(tx, author, { type: 'chapter.refetched', series, chapterNumber, message });
      }
      return fetching;
    });
  }
}
