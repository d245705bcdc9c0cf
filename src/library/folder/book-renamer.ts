import { posix } from 'node:path';
import { Injectable } from '@nestjs/common';
import { finishPart } from '../../common/files/files.js';
import { foldCase } from '../../common/text/text.js';
import { Settings } from '../../config/settings.js';
import { Database } from '../../database/database.js';
import { WriteScope } from '../../database/write-scope.js';
import { Events } from '../../events/events.js';
import { nameChapter, type NamedChapter } from '../../file-names/chapter-name.js';
import type { LibrarySeries } from '../library.js';
import { BookIndex } from './book-index.js';
import { BookMover } from './book-mover.js';
import { webKey } from './comic-info.js';
import { FolderMoves } from './folder-moves.js';
import type { Book, SeriesFolder } from './folder.entities.js';
import { namesOf } from './folder.library.js';
import { LibraryRoot } from './library-root.js';
import { isZipName } from './names.js';
import { SeriesFolders } from './series-folders.js';

/** An entry that a file may have been fetched from. */
export interface Origin extends Omit<NamedChapter, 'number'> {
  url: string;
  /** It is on record that we published the chapter from this entry. */
  wasPublished: boolean;
}

/** Paths are from the library's root. */
export interface Rename {
  from: string;
  to: string;
  /** Another file has that name, so this one keeps its own. */
  isBlocked: boolean;
}

interface Step {
  book: Book;
  name: string;
  isBlocked: boolean;
}

/** Gives the files that we wrote the names of today's template. Each step is one rename, so it can be cut and repeated. */
@Injectable()
export class BookRenamer {
  constructor(
    private readonly database: Database,
    private readonly root: LibraryRoot,
    private readonly folders: SeriesFolders,
    private readonly moves: FolderMoves,
    private readonly index: BookIndex,
    private readonly mover: BookMover,
    private readonly events: Events,
    private readonly settings: Settings,
  ) {}

  async rename(series: LibrarySeries, origins: readonly Origin[], isDryRun: boolean): Promise<Rename[]> {
    const assigned = await this.folders.assignedTo(series.mangaId);
    // Most folders of a large library need not be read to see that nothing is to be done.
    if (!assigned || this.plan(assigned, await this.index.stored(series.mangaId), origins).length === 0) return [];
    const renameIn = async (folder: SeriesFolder): Promise<Rename[]> => {
      const steps = this.plan(folder, await this.index.list(folder, namesOf(series)), origins);
      if (!isDryRun) await this.carryOut(folder, steps);
      const inFolder = (name: string): string => posix.join(folder.path, name);
      return steps.map(({ book, name, isBlocked }) => ({ from: inFolder(book.name), to: inFolder(name), isBlocked }));
    };
    return this.root[isDryRun ? 'read' : 'write'](() =>
      this.mover.inTurn(() => this.moves.reading(assigned, renameIn)),
    );
  }

  private plan({ seriesName, isAdopted }: SeriesFolder, books: readonly Book[], origins: readonly Origin[]): Step[] {
    // In a folder that we made, a file is ours though the records were lost. In any other, it may be another tool's.
    const ours = origins.filter(({ wasPublished }) => wasPublished || !isAdopted);
    const byWeb = new Map(ours.map((origin) => [webKey(origin.url), origin]));
    const holders = new Map(books.map((book) => [foldCase(book.name), book]));
    const byNumber = books.toSorted((a, b) => (a.chapterNumber ?? 0) - (b.chapterNumber ?? 0));
    return byNumber.flatMap((book): Step[] => {
      const { chapterNumber: number, sourceUrl, isImageFolder } = book;
      const origin = sourceUrl === null ? undefined : byWeb.get(webKey(sourceUrl));
      if (!origin || number === null || isImageFolder || !isZipName(book.name)) return [];
      const ownName = nameChapter(this.settings.fileNameTemplate, seriesName, { ...origin, number });
      const name = posix.join(posix.dirname(book.name), ownName);
      if (name === book.name) return [];
      const isBlocked = books.some((one) => one.name === name) || (holders.get(foldCase(name)) ?? book) !== book;
      if (!isBlocked) holders.set(foldCase(name), book);
      return [{ book, name, isBlocked }];
    });
  }

  private async carryOut({ mangaId, path }: SeriesFolder, steps: readonly Step[]): Promise<void> {
    const free = steps.filter(({ isBlocked }) => !isBlocked);
    for (const { book, name } of free) {
      await finishPart(this.root.resolve(path, book.name), this.root.resolve(path, name));
      await this.index.noteName(book, name);
    }
    if (free.length === 0) return;
    const renamed = { manga_id: mangaId };
    await this.database.write((tx) => this.events.emit(tx, 'series.renamed', renamed), WriteScope.series(mangaId));
  }
}
