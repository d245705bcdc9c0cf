import { Injectable, NotFoundException } from '@nestjs/common';
import { ascending, distinct } from '../common/lists.js';
import { Database } from '../database/database.js';
import { Askers } from '../sync/askers.js';
import { recordOf, recordsOf } from '../sync/chapters/chapter-records.js';
import { leftOutBy } from '../sync/plan/chapter-rules.js';
import { getSeries } from '../sync/series/find-series.js';
import { LibraryViews } from '../sync/series/library-views.js';
import { SeriesTasks } from '../sync/series/series-tasks.js';
import { rankOf } from '../sync/tasks/task.entity.js';
import type { WantedChapter } from '../sync/tasks/tasks.js';
import type { VerifyOutcome } from './dto/outcomes.js';
import { LibraryFiles } from './library-files.js';
import { assertNotBlocked } from './series-actions.js';

/** Finds the folder library's damaged chapters, and has them fetched again. */
@Injectable()
export class Repairs {
  constructor(
    private readonly database: Database,
    private readonly files: LibraryFiles,
    private readonly views: LibraryViews,
    private readonly seriesTasks: SeriesTasks,
    private readonly askers: Askers,
  ) {}

  async verify(id: string, repair: boolean, signal?: AbortSignal): Promise<VerifyOutcome> {
    const series = await getSeries(this.database.read, id);
    this.files.assertFolderLibrary();
    if (repair) assertNotBlocked(series);
    // Read before the folder, so that a chapter which arrives meanwhile is not taken for gone.
    const records = await recordsOf(this.database.read, series.mangaId);
    const { checked, damage, held } = await this.files.verify(await this.views.of(series), signal);

    const damaged = ascending(distinct(damage.flatMap(({ number }) => number ?? [])));
    const [hasFile, isLeftOut] = [new Set(held), leftOutBy(series)];
    const once = records.filter(({ inLibrary, publishedAt }) => inLibrary || publishedAt !== null);
    const missing = once.map(({ number }) => number).filter((number) => !hasFile.has(number) && !isLeftOut(number));
    const wanted = repair ? ascending([...damaged, ...missing]) : [];
    const repairing = wanted.length > 0 ? await this.fetchAgain(id, wanted) : [];
    const unrepairable = wanted.filter((number) => !repairing.includes(number));
    return { checked, damaged, files: damage, missing, repairing, unrepairable };
  }

  async refetch(id: string, number: number): Promise<void> {
    await getSeries(this.database.read, id);
    this.files.assertFolderLibrary();
    const fetching = await this.fetchAgain(id, [number]);
    if (fetching.length === 0) throw new NotFoundException(`The latest scan found no source for chapter ${number}.`);
  }

  /** Gives the numbers that a source has. */
  private fetchAgain(id: string, numbers: number[]): Promise<number[]> {
    return this.database.write(async (tx) => {
      const series = await getSeries(tx, id);
      assertNotBlocked(series);
      const chapters: WantedChapter[] = [];
      for (const number of numbers) {
        const candidates = (await recordOf(tx, series.mangaId, number))?.candidates ?? [];
        if (candidates.length > 0) {
          chapters.push({ number, candidates, weight: 0, rank: rankOf(series.priority, true) });
        }
      }
      await this.seriesTasks.want(tx, series, chapters, { insist: true, replace: true });
      await this.askers.reconcile(tx, series.mangaId);
      return chapters.map(({ number }) => number);
    });
  }
}
