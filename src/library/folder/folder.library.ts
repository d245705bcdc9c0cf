import { rm } from 'node:fs/promises';
import { Injectable, Logger } from '@nestjs/common';
import { finishPart, writePart } from '../../common/files/files.js';
import { zipChunks, type ZipContent } from '../../common/files/zip.js';
import { FinalError } from '../../common/service-error.js';
import { messageOf } from '../../common/text/text.js';
import { slugOf } from '../../common/urls.js';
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
import type { SeriesFolder } from './folder.entities.js';
import { LIBRARY_DISK, LIBRARY_FOLDER, LibraryRoot } from './library-root.js';
import { chapterFileName, isZipName } from './names.js';
import { PartFiles } from './part-files.js';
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
  ) {
    super();
  }

  listChapters(series: LibrarySeries, _signal: AbortSignal, tentative = false): Promise<LibraryContents> {
    return this.root.read(async () => {
      const books = tentative
        ? await this.index.readAfresh(await this.folders.choose(series), namesOf(series))
        : await this.index.list(await this.folders.settle(series), namesOf(series));
      return contentsOf(books);
    });
  }

  find(series: LibrarySeries, number: number): Promise<LibraryChapter | null> {
    return this.root.read(async () => {
      const books = await this.index.holding(await this.folders.of(series), number, namesOf(series));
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
      this.root.write(() => this.stagePages(series, chapter, pages, signal)),
    );
    await this.describe(series, signal);
    return staged;
  }

  override renumber(series: LibrarySeries, moves: readonly Move[]): Promise<void> {
    return this.root.write(async () => this.mover.move(await this.folders.of(series), namesOf(series), moves));
  }

  override tidy(mangaIds: readonly string[]): Promise<void> {
    return this.root.tidy(() => this.partFiles.removeAll(mangaIds));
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
      this.logger.warn(`The cover or series.json of ${series.title} could not be written. ${messageOf(error)}`);
    }
  }

  private async stagePages(
    series: LibrarySeries,
    chapter: NewChapter,
    pages: ZipContent[],
    signal: AbortSignal,
  ): Promise<StagedChapter> {
    const folder = await this.folders.of(series);
    const path = this.root.resolve(folder.path);
    const label = `chapter_${chapter.number}`;
    await this.catalogue.make(folder.path);
    await this.partFiles.removeDead(folder, label);

    const info = { name: COMIC_INFO, text: writeComicInfo(folder.seriesName, series, chapter, pages.length) };
    const part = await writePart(path, label, this.root.inProgress(zipChunks([info, ...pages])), signal);
    return {
      commit: () => this.root.write(() => this.commit(series, folder, chapter, part)),
      discard: () => this.root.tidy(() => rm(part, { force: true })),
    };
  }

  /** A book that is being replaced goes only once the new file is in place. */
  private async commit(
    series: LibrarySeries,
    folder: SeriesFolder,
    chapter: NewChapter,
    part: string,
  ): Promise<string> {
    const { number, replaces } = chapter;
    const replaced = await this.index.holding(folder, number, namesOf(series));
    // Someone else put it there since the last check.
    if (replaced[0] && !replaces) return replaced[0].name;
    // The old name keeps the reader's place in the book.
    const zips = replaced.filter((book) => isZipName(book.name) && !book.isImageFolder);
    const old = zips.find(({ damage }) => damage !== null) ?? zips[0];
    const name = old?.name ?? chapterFileName(folder.seriesName, number);
    if (!old && (await this.root.has(`${folder.path}/${name}`))) {
      throw new FinalError(`"${name}" exists, but its ComicInfo.xml names another chapter. Rename that file.`);
    }
    await finishPart(part, this.root.resolve(folder.path, name));
    await this.index.add(folder, name, number, chapter.url);
    const [onlyCopy] = replaced.length === 1 && !old ? replaced : [];
    if (onlyCopy) await rm(this.root.resolve(folder.path, onlyCopy.name), { recursive: true, force: true });
    await this.seriesFiles.writeDescription(folder, series).catch(() => undefined);
    return name;
  }
}

export function namesOf({ title, url, details }: LibrarySeries): string[] {
  return [title, details?.title ?? title, slugOf(url)];
}
