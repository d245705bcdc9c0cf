import { setImmediate } from 'node:timers/promises';
import { ConflictException, Injectable } from '@nestjs/common';
import { Settings } from '../config/settings.js';
import { Database } from '../database/database.js';
import { BookRenamer, type Origin } from '../library/folder/book-renamer.js';
import { FolderMover, MoveRefusedError } from '../library/folder/folder-mover.js';
import { type ChapterRecord, type Series, SyncService } from '../sync/index.js';
import { MAX_RENAMES_LISTED, type PathChange, type RenameOutcome } from './dto/file-changes.js';
import { explainOutage, LibraryFiles } from './library-files.js';

const SERIES_PER_READ = 200;

/** Moves and renames what is in the folder library, and fetches nothing. */
@Injectable()
export class FileChanges {
  constructor(
    private readonly database: Database,
    private readonly files: LibraryFiles,
    private readonly mover: FolderMover,
    private readonly renamer: BookRenamer,
    private readonly sync: SyncService,
    private readonly settings: Settings,
  ) {}

  async move(id: string, folder: string): Promise<PathChange> {
    const series = await this.sync.series.get(this.database.read, id);
    this.files.assertFolderLibrary();
    return this.mover.move(series.mangaId, folder).catch((error: unknown) => {
      if (error instanceof MoveRefusedError) throw new ConflictException(error.message);
      return explainOutage(error);
    });
  }

  async renameSeries(id: string, isDryRun: boolean): Promise<RenameOutcome> {
    return this.rename([await this.sync.series.get(this.database.read, id)], isDryRun);
  }

  /** Once `signal` is aborted, it starts on no other series. */
  renameAll(isDryRun: boolean, signal: AbortSignal): Promise<RenameOutcome> {
    return this.rename(this.everySeries(signal), isDryRun);
  }

  private async rename(all: AsyncIterable<Series> | Series[], isDryRun: boolean): Promise<RenameOutcome> {
    this.files.assertFolderLibrary();
    const template = this.settings.fileNameTemplate.text;
    const outcome: RenameOutcome = { template, renamed: 0, files: [], blocked: [] };
    for await (const series of all) {
      const origins = (await this.sync.chapters.ofSeries(this.database.read, series.mangaId)).flatMap(originsOf);
      const inLibrary = await this.sync.librarySeriesOf(series);
      for (const { isBlocked, ...change } of await this.renamer
        .rename(inLibrary, origins, isDryRun)
        .catch(explainOutage)) {
        const list = isBlocked ? outcome.blocked : outcome.files;
        if (list.length < MAX_RENAMES_LISTED) list.push(change);
        if (!isBlocked) outcome.renamed++;
      }
    }
    return outcome;
  }

  private async *everySeries(signal: AbortSignal): AsyncIterable<Series> {
    const after = (last?: Series): Promise<Series[]> =>
      this.sync.series.after(this.database.read, last, SERIES_PER_READ);
    for (let some = await after(); some.length > 0; some = await after(some.at(-1))) {
      for (const series of some) {
        if (signal.aborted) return;
        yield series;
        await setImmediate();
      }
    }
  }
}

/** As the source lists them today, since a volume is often given later. The one that we published is last. */
function originsOf({ candidates, publishedUrl, title, groups }: ChapterRecord): Origin[] {
  const listed = candidates.map((candidate) => ({ ...candidate, wasPublished: false }));
  if (publishedUrl === null) return listed;
  const published = listed.find(({ url }) => url === publishedUrl) ?? {
    url: publishedUrl,
    title,
    groups: groups ?? [],
  };
  return [...listed, { ...published, wasPublished: true }];
}
