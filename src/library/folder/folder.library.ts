import { rm } from 'node:fs/promises';
import { basename, posix } from 'node:path';
import { Injectable, Logger } from '@nestjs/common';
import { finishPart, writePart } from '../../common/files/files.js';
import { zipChunks, type ZipContent } from '../../common/files/zip.js';
import { FinalError } from '../../common/service-error.js';
import { messageOf } from '../../common/text/text.js';
import { slugOf } from '../../common/urls.js';
import { Settings } from '../../config/settings.js';
import { nameChapter } from '../../file-names/chapter-name.js';
import { RemoteArchives, ZIP_STORE } from '../../sources/remote-archives.js';
import type { Archive } from '../../sources/source.js';
import { SPOOL } from '../../sources/spool.js';
import {
  Library,
  type LibraryChapter,
  type LibraryContents,
  type LibrarySeries,
  type Move,
  type NewChapter,
  type StagedChapter,
} from '../library.js';
import { contentsOf, toChapter } from './book-contents.js';
import { BookIndex } from './book-index.js';
import { BookMover } from './book-mover.js';
import { COMIC_INFO, writeComicInfo } from './comic-info.js';
import { FolderCatalogue } from './folder-catalogue.js';
import { FolderMoves } from './folder-moves.js';
import type { SeriesFolder } from './folder.entities.js';
import { LIBRARY_DISK, LIBRARY_FOLDER, LibraryRoot } from './library-root.js';
import { isZipName } from './names.js';
import { type Part, PartFiles } from './part-files.js';
import { SeriesFiles } from './series-files.js';
import { SeriesFolders } from './series-folders.js';

/** A folder of CBZ files, laid out for Komga and Kavita. */
@Injectable()
export class FolderLibrary extends Library {
  readonly kind = 'folder';
  override readonly keepsBooks = true;
  readonly services = { read: [LIBRARY_FOLDER], stage: [ZIP_STORE, SPOOL, LIBRARY_DISK], commit: [LIBRARY_DISK] };
  private readonly logger = new Logger(FolderLibrary.name);

  constructor(
    private readonly root: LibraryRoot,
    private readonly folders: SeriesFolders,
    private readonly index: BookIndex,
    private readonly seriesFiles: SeriesFiles,
    private readonly partFiles: PartFiles,
    private readonly remoteArchives: RemoteArchives,
    private readonly mover: BookMover,
    private readonly catalogue: FolderCatalogue,
    private readonly moves: FolderMoves,
    private readonly settings: Settings,
  ) {
    super();
  }

  listChapters(series: LibrarySeries, _signal: AbortSignal, tentative = false): Promise<LibraryContents> {
    return this.root.read(async () => {
      const books = tentative
        ? await this.index.readAfresh(await this.folders.choose(series), namesOf(series))
        : await this.moves.reading(await this.folders.settle(series), (one) => this.index.list(one, namesOf(series)));
      return contentsOf(books);
    });
  }

  find(series: LibrarySeries, number: number): Promise<LibraryChapter | null> {
    return this.root.read(async () => {
      const books = await this.moves.reading(await this.folders.of(series), (folder) =>
        this.index.holding(folder, number, namesOf(series)),
      );
      return books.flatMap(toChapter)[0] ?? null;
    });
  }

  async stage(
    series: LibrarySeries,
    chapter: NewChapter,
    archive: Archive,
    signal: AbortSignal,
  ): Promise<StagedChapter> {
    const staged = await this.remoteArchives.withContents(archive, signal, (pages) =>
      this.root.write(async () =>
        this.moves.writing(await this.folders.of(series), (folder) =>
          this.stagePages(series, folder, chapter, pages, signal),
        ),
      ),
    );
    await this.describe(series, signal);
    return staged;
  }

  override renumber(series: LibrarySeries, moves: readonly Move[]): Promise<void> {
    return this.root.write(async () =>
      this.moves.reading(await this.folders.of(series), (folder) => this.mover.move(folder, namesOf(series), moves)),
    );
  }

  override async tidy(mangaIds: readonly string[]): Promise<void> {
    // If the library is away, the series' next scan finishes its move.
    await this.moves.finishAll().catch(() => undefined);
    await this.root.tidy(() => this.partFiles.removeAll(mangaIds));
  }

  override async describe(series: LibrarySeries, signal: AbortSignal): Promise<void> {
    try {
      const folder = await this.folders.assignedTo(series.mangaId);
      const lacksCover =
        folder &&
        (await this.root.read(async () => {
          // A folder appears with its first chapter, so that readers show no empty series.
          if (!(await this.root.has(folder.path))) return false;
          await this.seriesFiles.writeDescription(folder, series);
          await this.partFiles.removeDead(folder);
          return this.seriesFiles.lacksCover(folder);
        }));
      if (lacksCover) await this.seriesFiles.writeCover(folder, series, signal);
    } catch (error) {
      this.logger.warn(`The cover or series.json of ${series.title} could not be written. ${messageOf(error)}`, {
        manga_id: series.mangaId,
      });
    }
  }

  private async stagePages(
    series: LibrarySeries,
    folder: SeriesFolder,
    chapter: NewChapter,
    pages: ZipContent[],
    signal: AbortSignal,
  ): Promise<StagedChapter> {
    const path = this.root.resolve(folder.path);
    const label = `chapter_${chapter.number}`;
    await this.catalogue.make(folder.path);
    await this.partFiles.removeDead(folder, label);

    const info = { name: COMIC_INFO, text: writeComicInfo(folder.seriesName, series, chapter, pages.length) };
    const written = await writePart(path, label, this.root.inProgress(zipChunks([info, ...pages])), signal);
    const part = { folder, name: basename(written) };
    const commit = async (): Promise<string> =>
      this.moves.writing(await this.destinationOf(part), (there) => this.commit(series, there, chapter, part));
    return {
      commit: () => this.root.write(commit),
      discard: () => this.root.tidy(() => this.partFiles.discard(part)),
    };
  }

  /** A part follows its series to another folder, unless the files there name the series otherwise than it does. */
  private async destinationOf({ folder }: Part): Promise<SeriesFolder> {
    const current = await this.moves.atRest(folder.mangaId);
    if (current?.seriesName !== folder.seriesName || current.path === folder.path) return folder;
    await this.catalogue.make(current.path);
    return current;
  }

  /** A book that is being replaced goes only once the new file is in place. */
  private async commit(series: LibrarySeries, folder: SeriesFolder, chapter: NewChapter, part: Part): Promise<string> {
    const { number, replaces } = chapter;
    const replaced = await this.index.holding(folder, number, namesOf(series));
    // Someone else put it there since the last check.
    if (replaced[0] && !replaces) return replaced[0].name;
    // The old name keeps the reader's place in the book.
    const zips = replaced.filter((book) => isZipName(book.name) && !book.isImageFolder);
    const old = zips.find(({ damage }) => damage !== null) ?? zips[0];
    const ownName = nameChapter(this.settings.fileNameTemplate, folder.seriesName, chapter);
    let name = old?.name ?? ownName;
    if (!old && (await this.root.has(`${folder.path}/${name}`))) {
      throw new FinalError(`"${name}" exists, but its ComicInfo.xml names another chapter. Rename that file.`);
    }
    await finishPart(await this.partFiles.locate(part, folder), this.root.resolve(folder.path, name));
    if (old) name = await this.creditAnew(folder, old.name, ownName);
    await this.index.add(folder, name, number, chapter.url, old);
    const [onlyCopy] = replaced.length === 1 && !old ? replaced : [];
    if (onlyCopy) await rm(this.root.resolve(folder.path, onlyCopy.name), { recursive: true, force: true });
    await this.seriesFiles.writeDescription(folder, series).catch(() => undefined);
    return name;
  }

  /** A name that credits a group must not outlast that group's translation. Gives the name that the file then has. */
  private async creditAnew({ path }: SeriesFolder, oldName: string, ownName: string): Promise<string> {
    const name = posix.join(posix.dirname(oldName), ownName);
    const namesGroup = this.settings.fileNameTemplate.fields.includes('group');
    if (!namesGroup || (await this.root.has(`${path}/${name}`))) return oldName;
    return finishPart(this.root.resolve(path, oldName), this.root.resolve(path, name)).then(
      () => name,
      () => oldName,
    );
  }
}

export function namesOf({ title, url, details }: LibrarySeries): string[] {
  return [title, details?.title ?? title, slugOf(url)];
}
