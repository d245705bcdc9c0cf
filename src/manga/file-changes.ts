import { setImmediate } from 'node:timers/promises';
import { ConflictException, Injectable } from '@nestjs/common';
import { counted } from '../common/text/text.js';
import { Settings } from '../config/settings.js';
import { Database } from '../database/database.js';
import { WriteScope } from '../database/write-scope.js';
import { Events } from '../events/events.js';
import type { Author } from '../history/author.js';
import { changedAgain } from '../history/difference.js';
import { History } from '../history/history.js';
import { BookRenamer, type Origin } from '../library/folder/book-renamer.js';
import { FolderMover, MoveRefusedError } from '../library/folder/folder-mover.js';
import { SeriesFolders } from '../library/folder/series-folders.js';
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
    private readonly history: History,
    private readonly folders: SeriesFolders,
    events: Events,
  ) {
    events.observe('series.moved', async (tx, { manga_id, from, folder: to, actor = null }) => {
      const series = from === undefined ? null : await sync.series.find(tx, manga_id);
      if (!series) return;
      const [message, data] = [`Moved its files from "${from ?? ''}" to "${to}".`, { from, to }];
      await history.record(tx, { actor }, { type: 'series.moved', series, message, data, undo: data });
    });
  }

  async move(id: string, folder: string, { actor }: Author): Promise<PathChange> {
    const series = await this.sync.series.get(this.database.read, id);
    this.files.assertFolderLibrary();
    return this.mover.move(series.mangaId, folder, actor).catch((error: unknown) => {
      if (error instanceof MoveRefusedError) throw new ConflictException(error.message);
      return explainOutage(error);
    });
  }

  async moveBack({ mangaId }: Series, { from, to }: PathChange, author: Author): Promise<void> {
    const folder = await this.folders.assignedTo(mangaId);
    if (folder?.path !== to) throw changedAgain('folder');
    await this.move(mangaId, from, author);
  }

  async renameSeries(id: string, isDryRun: boolean, author: Author): Promise<RenameOutcome> {
    return this.rename([await this.sync.series.get(this.database.read, id)], isDryRun, author);
  }

  /** Once `signal` is aborted, it starts on no other series. */
  renameAll(isDryRun: boolean, signal: AbortSignal, sender: Author): Promise<RenameOutcome> {
    const author = this.history.bulk(sender, 'bulk.renamed_files', 'Renamed the files of {count} series.');
    return this.rename(this.everySeries(signal), isDryRun, author);
  }

  private async rename(
    all: AsyncIterable<Series> | Series[],
    isDryRun: boolean,
    author: Author,
  ): Promise<RenameOutcome> {
    this.files.assertFolderLibrary();
    const template = this.settings.fileNameTemplate.text;
    const outcome: RenameOutcome = { template, renamed: 0, files: [], blocked: [] };
    for await (const series of all) {
      const renamedBefore = outcome.renamed;
      const origins = (await this.sync.chapters.ofSeries(this.database.read, series.mangaId)).flatMap(originsOf);
      const inLibrary = await this.sync.librarySeriesOf(series);
      for (const { isBlocked, ...change } of await this.renamer
        .rename(inLibrary, origins, isDryRun)
        .catch(explainOutage)) {
        const list = isBlocked ? outcome.blocked : outcome.files;
        if (list.length < MAX_RENAMES_LISTED) list.push(change);
        if (!isBlocked) outcome.renamed++;
      }
      if (isDryRun || outcome.renamed === renamedBefore) continue;
      const message = `Renamed ${counted(outcome.renamed - renamedBefore, 'file')}.`;
      const entry = { type: 'series.renamed_files', series, message, data: { template } };
      await this.database.write((tx) => this.history.record(tx, author, entry), WriteScope.series(series.mangaId));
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
