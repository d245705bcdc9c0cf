import { BadGatewayException, ConflictException, Injectable, NotFoundException } from '@nestjs/common';
import { ascending, distinct } from '../common/lists.js';
import { ServiceError } from '../common/service-error.js';
import { Database } from '../database/database.js';
import { FolderLibrary } from '../library/folder/folder.library.js';
import { SeriesFolders } from '../library/folder/series-folders.js';
import { LibraryRoot } from '../library/folder/library-root.js';
import { Verifier } from '../library/folder/verifier.js';
import { Library } from '../library/library.js';
import { Askers } from '../sync/askers.js';
import { recordOf } from '../sync/chapters/chapter-records.js';
import { getSeries } from '../sync/series/find-series.js';
import { LibraryViews } from '../sync/series/library-views.js';
import { SeriesTasks } from '../sync/series/series-tasks.js';
import { rankOf } from '../sync/tasks/task.entity.js';
import type { WantedChapter } from '../sync/tasks/tasks.js';
import type { VerifyOutcome } from './dto/outcomes.js';
import { assertNotBlocked } from './series-actions.js';

/** Looks after the files of the folder library. */
@Injectable()
export class Repairs {
  constructor(
    private readonly database: Database,
    private readonly library: Library,
    private readonly verifier: Verifier,
    private readonly folders: SeriesFolders,
    private readonly root: LibraryRoot,
    private readonly views: LibraryViews,
    private readonly seriesTasks: SeriesTasks,
    private readonly askers: Askers,
  ) {}

  async verify(id: string, repair: boolean): Promise<VerifyOutcome> {
    const series = await getSeries(this.database.read, id);
    this.assertFolderLibrary();
    if (repair) assertNotBlocked(series);
    const { checked, damage } = await this.verifier.verify(await this.views.of(series)).catch(explainOutage);
    const damaged = ascending(distinct(damage.flatMap(({ number }) => number ?? [])));
    return { checked, damaged, files: damage, repairing: repair ? await this.fetchAgain(id, damaged) : [] };
  }

  async refetch(id: string, number: number): Promise<void> {
    await getSeries(this.database.read, id);
    this.assertFolderLibrary();
    const fetching = await this.fetchAgain(id, [number]);
    if (fetching.length === 0) throw new NotFoundException(`The latest scan found no source for chapter ${number}.`);
  }

  unclaimedFolders(): Promise<string[]> {
    this.assertFolderLibrary();
    return this.root.read(() => this.folders.unclaimed()).catch(explainOutage);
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

  private assertFolderLibrary(): void {
    if (this.library instanceof FolderLibrary) return;
    throw new ConflictException(
      'This is for the folder library. A backend has no files here, and cannot replace a chapter.',
    );
  }
}

function explainOutage(error: unknown): never {
  throw error instanceof ServiceError ? new BadGatewayException(error.message) : error;
}
