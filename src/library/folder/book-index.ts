import { stat } from 'node:fs/promises';
import { posix } from 'node:path';
import { Injectable } from '@nestjs/common';
import { isVolumeName } from '../../chapter-numbers/file-number.js';
import { entriesOf, unlessAbsent } from '../../common/files/files.js';
import { groupBy, lowest } from '../../common/lists.js';
import { Database } from '../../database/database.js';
import { WriteScope } from '../../database/write-scope.js';
import { isImageFolder, readableEntries, subfolders } from './folder-walk.js';
import type { Book, SeriesFolder } from './folder.entities.js';
import { folderRepository } from './folder.repository.js';
import { identifyBook } from './identify-book.js';
import { LibraryRoot } from './library-root.js';
import { isArchiveName, isHiddenIn } from './names.js';

const MAX_LISTINGS = 3;

type Place = Pick<SeriesFolder, 'mangaId' | 'path' | 'seriesName'>;

/** Knows which chapter each file of a series' folder is. The folder is the truth; the rows only save opening it. */
@Injectable()
export class BookIndex {
  constructor(
    private readonly database: Database,
    private readonly root: LibraryRoot,
  ) {}

  /** Every book in the folder. Only those that are new or changed are opened. */
  async list(folder: SeriesFolder, seriesNames: string[]): Promise<Book[]> {
    const stored = await this.stored(folder.mangaId);
    const known = new Map(stored.map((book) => [book.name, book]));
    const books = await this.readAll(folder, seriesNames, known);
    const names = new Set(books.map(({ name }) => name));
    const changed = books.filter((book) => known.get(book.name) !== book);
    await this.store(
      changed,
      stored.filter(({ name }) => !names.has(name)),
    );
    return books;
  }

  /** The books as they were when the folder was last read. */
  stored(mangaId: string): Promise<Book[]> {
    return folderRepository.books(this.database.read, mangaId);
  }

  damaged(mangaId: string): Promise<Book[]> {
    return folderRepository.damaged(this.database.read, mangaId);
  }

  /** How many damaged books each series has, if any. */
  damageCounts(): Promise<Map<string, number>> {
    return folderRepository.damageCounts(this.database.read);
  }

  /** The bytes that each of these series' books take, if it has any. */
  sizes(mangaIds: readonly string[]): Promise<Map<string, number>> {
    return folderRepository.sizes(this.database.read, mangaIds);
  }

  /** Opens every book, and stores nothing. */
  async readAfresh(folder: Place, seriesNames: string[]): Promise<Book[]> {
    return this.read(folder, await this.namesIn(folder, seriesNames), seriesNames);
  }

  /** The books that are one chapter. Cheaper than `list`, as it opens only those and the ones that are new. */
  async holding(folder: SeriesFolder, number: number, seriesNames: string[]): Promise<Book[]> {
    const others = new Set(await folderRepository.otherNames(this.database.read, folder.mangaId, number));
    const names = await this.namesIn(folder, seriesNames, (name) => !others.has(name));
    const known = names.length === 0 ? [] : await this.damaged(folder.mangaId);
    const books = await this.read(folder, names, seriesNames, new Map(known.map((book) => [book.name, book])));
    await this.store(books, []);
    return books.filter(({ chapterNumber }) => chapterNumber === number);
  }

  /** For a file that was just written here, whose contents are known. */
  async add(
    folder: SeriesFolder,
    name: string,
    chapterNumber: number,
    sourceUrl: string | null = null,
    replaced?: Book,
  ): Promise<void> {
    const { mangaId, seriesName } = folder;
    const fingerprint = (await this.fingerprintOf(folder, name)) ?? '';
    await this.store(
      [
        {
          mangaId,
          name,
          fingerprint,
          kind: 'chapter',
          chapterNumber,
          holds: null,
          sizeBytes: fingerprint === '' ? null : Number.parseInt(fingerprint),
          seriesName,
          sourceUrl,
          isImageFolder: false,
          damage: null,
        },
      ],
      replaced && replaced.name !== name ? [replaced] : [],
    );
  }

  /** For a file that was just renamed here. */
  noteName(book: Book, name: string): Promise<void> {
    return this.store([{ ...book, name }], [book]);
  }

  async noteDamage(book: Book, damage: string | null): Promise<void> {
    await this.database.write((tx) => folderRepository.noteDamage(tx, book, damage), WriteScope.series(book.mangaId));
  }

  /** A file that is renamed between the listing and its turn would be missed, so the folder is then listed again. */
  private async readAll(folder: Place, seriesNames: string[], known: ReadonlyMap<string, Book>): Promise<Book[]> {
    const seen = new Map(known);
    for (let listings = 1; ; listings++) {
      const names = await this.namesIn(folder, seriesNames);
      const books = await this.read(folder, names, seriesNames, seen);
      if (books.length === names.length || listings === MAX_LISTINGS) return books;
      for (const book of books) seen.set(book.name, book);
    }
  }

  /** The books in the folder and in its volumes' folders. */
  private async namesIn(
    place: Place,
    seriesNames: string[],
    isWanted = (_: string): boolean => true,
  ): Promise<string[]> {
    const allNames = [...seriesNames, place.seriesName, posix.basename(place.path)];
    const isVisible = (name: string): boolean => allNames.some((seriesName) => !isHiddenIn(seriesName, name));
    const namesBelow = async (volume: string): Promise<string[]> => {
      const folder = this.root.resolve(place.path, volume);
      const all = await (volume ? readableEntries(folder) : entriesOf(folder));
      const entries = all.filter(({ name }) => isVisible(name) && isWanted(volume + name));
      const names = entries
        .filter((entry) => isArchiveName(entry.name) && !entry.isDirectory())
        .map(({ name }) => name);
      for (const name of await subfolders(folder, entries)) {
        if (await isImageFolder(this.root.resolve(place.path, volume, name))) names.push(name);
        else if (!volume && isVolumeName(name, allNames)) names.push(...(await namesBelow(`${name}/`)));
      }
      return names.map((name) => volume + name);
    };
    return namesBelow('');
  }

  private async read(
    folder: Place,
    names: string[],
    seriesNames: string[],
    known?: Map<string, Book>,
  ): Promise<Book[]> {
    const allNames = [...seriesNames, folder.seriesName, posix.basename(folder.path)];
    const books: Book[] = [];
    for (const name of names) {
      const [fingerprint, before] = [await this.fingerprintOf(folder, name), known?.get(name)];
      if (fingerprint === null) continue;
      const unchanged = before?.fingerprint === fingerprint ? before : undefined;
      if (unchanged && isFullyKnown(unchanged)) books.push(unchanged);
      else {
        const identity = await identifyBook(this.root.resolve(folder.path, name), allNames);
        const damage = unchanged?.damage ?? identity.damage;
        books.push({ mangaId: folder.mangaId, name, fingerprint, ...identity, damage });
      }
    }
    return books;
  }

  private async fingerprintOf({ path }: Place, name: string): Promise<string | null> {
    const stats = await unlessAbsent(stat(this.root.resolve(path, name)), null);
    return stats && `${stats.size} ${stats.mtimeMs}`;
  }

  private async store(changed: Book[], gone: Book[]): Promise<void> {
    const any = changed[0] ?? gone[0];
    if (!any) return;
    await this.database.write(async (tx) => {
      for (const book of changed) await folderRepository.saveBook(tx, book);
      for (const book of gone) await folderRepository.removeBook(tx, book);
    }, WriteScope.series(any.mangaId));
  }
}

/** Earlier versions did not measure folders of images, nor note what a volume holds. */
function isFullyKnown({ sizeBytes, kind, holds }: Book): boolean {
  return sizeBytes !== null && (kind !== 'volume' || holds !== null);
}

/** The `Series` value that most of the books have. */
export function commonSeriesName(books: readonly Book[]): string | undefined {
  const names = groupBy(
    books.flatMap(({ seriesName }) => seriesName ?? []),
    (name) => name,
  );
  return lowest(names.values(), (same) => [-same.length])?.[0];
}
