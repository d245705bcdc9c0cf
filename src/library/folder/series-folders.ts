import { posix } from 'node:path';
import { Injectable } from '@nestjs/common';
import { entriesOf } from '../../common/files/files.js';
import { FinalError } from '../../common/service-error.js';
import { Database } from '../../database/database.js';
import type { Reader } from '../../database/reader.js';
import type { Transaction } from '../../database/transaction.js';
import { WriteScope } from '../../database/write-scope.js';
import { Events } from '../../events/events.js';
import { Pruning } from '../../runtime/pruning.js';
import type { LibrarySeries } from '../library.js';
import { Adoption } from './adoption.js';
import { BookIndex, commonSeriesName } from './book-index.js';
import { FolderCatalogue } from './folder-catalogue.js';
import { FolderMoves } from './folder-moves.js';
import { FolderOptions } from './folder-options.js';
import type { SeriesFolder } from './folder.entities.js';
import { folderRepository } from './folder.repository.js';
import { LibraryRoot } from './library-root.js';
import { pathKey, portableName, typedKey } from './names.js';
import { readOwnComicId } from './series-json.js';
import { signsKeptByKavita } from './title-signs.js';

/** Gives each series one folder of its own: the one that it has, else one that it can adopt, else a new one. */
@Injectable()
export class SeriesFolders {
  constructor(
    private readonly database: Database,
    private readonly root: LibraryRoot,
    private readonly catalogue: FolderCatalogue,
    private readonly index: BookIndex,
    private readonly adoption: Adoption,
    private readonly moves: FolderMoves,
    private readonly options: FolderOptions,
    events: Events,
    pruning: Pruning,
  ) {
    events.observe('series.removed', (tx, { manga_id }) => folderRepository.release(tx, manga_id));
    events.observe('library.switched', (tx) => folderRepository.forgetBooks(tx));
    folderRepository.pruneWith(pruning);
  }

  assignedTo(mangaId: string, reader = this.database.read): Promise<SeriesFolder | null> {
    return folderRepository.folderOf(reader, mangaId);
  }

  /** For an undo. The caller has seen that no other series has taken the folder. */
  async giveBack(tx: Transaction, mangaId: string, folder: SeriesFolder | null): Promise<void> {
    await folderRepository.release(tx, mangaId);
    if (folder) await folderRepository.assign(tx, folder);
  }

  /** @deprecated Use `assignedTo`. */
  claimOf(mangaId: string): Promise<SeriesFolder | null> {
    return this.assignedTo(mangaId);
  }

  /** The folder of each of these series that has one, by its `manga_id`. */
  async pathsOf(reader: Reader, series: readonly { mangaId: string }[]): Promise<Map<string, string>> {
    const folders = await folderRepository.foldersOf(
      reader,
      series.map(({ mangaId }) => mangaId),
    );
    return new Map(folders.map(({ mangaId, path }) => [mangaId, path]));
  }

  /** The id of the series that has this folder, or is moving to it. */
  async ownerOf(reader: Reader, path: string): Promise<string | null> {
    // Windows and macOS ignore letter case.
    const isSame = (other: string | null): boolean => other !== null && typedKey(other) === typedKey(path);
    const owner =
      (await assignedLike(reader, path)).find((assigned) => isSame(assigned.path)) ??
      (await folderRepository.moving(reader)).find(({ movingTo }) => isSame(movingTo));
    return owner?.mangaId ?? null;
  }

  /** Why a series cannot have its `folder` option. */
  async problemWith(
    reader: Reader,
    { folder, mangaId }: Pick<LibrarySeries, 'folder' | 'mangaId'>,
  ): Promise<string | undefined> {
    const owner = folder === null ? null : await this.ownerOf(reader, folder);
    if (owner === null || owner === mangaId) return undefined;
    return `folder belongs to another series, with the manga_id ${owner}.`;
  }

  /** The folders that no series has, or has named in its `folder` option. */
  async unclaimed(): Promise<string[]> {
    return this.catalogue.unclaimed((await this.options.store.all(this.database.read)).map(({ folder }) => folder));
  }

  /** The folder that the series has, or gets now. */
  async of(series: LibrarySeries): Promise<SeriesFolder> {
    return (await this.moves.atRest(series.mangaId)) ?? this.settle(series);
  }

  /** Like `of`, but heeds a new `folder` option, and searches again for a folder to adopt if its own is not there. */
  async settle(given: LibrarySeries): Promise<SeriesFolder> {
    for (let series = given; ;) {
      const [assigned, chosen] = [await this.moves.atRest(series.mangaId), await this.choose(series)];
      if (assigned?.path === chosen.path && assigned.isAdopted === chosen.isAdopted) return assigned;
      // A scan that began before a move would lead the series back to the empty place.
      const folder = await this.options.store.of(this.database.read, series.mangaId);
      if (folder !== undefined && folder !== series.folder) {
        series = { ...series, folder };
        continue;
      }
      // Another series may have taken it since it was chosen.
      const isNew = !series.folder && !(await this.root.has(chosen.path));
      const scope = WriteScope.registry.and(WriteScope.series(series.mangaId));
      if (await this.database.write((tx) => this.take(tx, assigned, chosen, isNew), scope)) return chosen;
    }
  }

  /** What `settle` would give. Stores nothing. */
  async choose(series: LibrarySeries): Promise<SeriesFolder> {
    const assigned = await this.assignedTo(series.mangaId);
    if (series.folder && assigned?.path !== series.folder) {
      const path = await this.spelt(series.folder);
      if (assigned?.path !== path) return this.named(series, path);
    }
    if (assigned && (await this.wasFilledByOthers(assigned))) return this.at(series, assigned.path);
    if (assigned && (series.folder || (await this.root.has(assigned.path)))) return assigned;
    const isFree = (path: string): Promise<boolean> => this.isFreeFor(this.database.read, series.mangaId, path);
    const adoptable = await this.adoption.choose(series, isFree);
    return adoptable === undefined ? (assigned ?? this.fresh(series)) : this.at(series, adoptable);
  }

  /** A folder is assigned before it exists, and a collection may be moved there in between. */
  private async wasFilledByOthers({ mangaId, path, isAdopted }: SeriesFolder): Promise<boolean> {
    if (isAdopted || (await folderRepository.hasBooks(this.database.read, mangaId))) return false;
    return this.isOfOthers(path);
  }

  private async isOfOthers(path: string): Promise<boolean> {
    const hasContents = (await entriesOf(this.root.resolve(path))).some(({ name }) => !name.startsWith('.'));
    return hasContents && (await readOwnComicId(this.root.resolve(path))) === null;
  }

  private async named(series: LibrarySeries, path: string): Promise<SeriesFolder> {
    if (/(?:^|\/)\./.test(path) && !(await this.root.has(path))) {
      throw new FinalError(
        `The folder "${path}" does not exist, and readers would not see a new one that starts with a dot.`,
      );
    }
    if (await this.isFreeFor(this.database.read, series.mangaId, path)) return this.at(series, path);
    throw new FinalError(`The folder "${path}" belongs to another series. Set another folder.`);
  }

  /** The path as it is spelt on disk, as far as it exists there. */
  async spelt(typed: string): Promise<string> {
    let path = '';
    for (const part of typed.split('/')) {
      const names = (await entriesOf(this.root.resolve(path))).map(({ name }) => name);
      path = posix.join(
        path,
        names.includes(part) ? part : (names.find((name) => typedKey(name) === typedKey(part)) ?? part),
      );
    }
    return path;
  }

  private async at({ mangaId, title }: LibrarySeries, path: string): Promise<SeriesFolder> {
    const folder = { mangaId, path, pathKey: pathKey(path), seriesName: title, isAdopted: false, movingTo: null };
    const isAdopted = await this.isOfOthers(path);
    const books = await this.index.readAfresh(folder, [title]);
    // Without ComicInfo.xml, readers have been calling the series by its folder.
    const usualName = books.length > 0 && isAdopted ? posix.basename(path).replaceAll('_', ' ').trim() : title;
    return { ...folder, isAdopted, seriesName: commonSeriesName(books) ?? usualName };
  }

  private async fresh({ mangaId, title }: LibrarySeries): Promise<SeriesFolder> {
    for (let copy = 1; ; copy++) {
      // Kavita groups by `Series`, so that has to differ too.
      const suffix = copy === 1 ? '' : ` (${copy})`;
      const path = portableName(title) + suffix;
      const isOnDisk = (await this.catalogue.inRootLike(path)).some((name) => hasSameSigns(name, path));
      if (isOnDisk || (await hasLookalike(this.database.read, mangaId, path))) continue;
      return { mangaId, path, pathKey: pathKey(path), seriesName: title + suffix, isAdopted: false, movingTo: null };
    }
  }

  private async isFreeFor(reader: Reader, mangaId: string, path: string): Promise<boolean> {
    return [null, mangaId].includes(await this.ownerOf(reader, path));
  }

  private async take(
    tx: Transaction,
    before: SeriesFolder | null,
    folder: SeriesFolder,
    isNew: boolean,
  ): Promise<boolean> {
    const current = await folderRepository.folderOf(tx, folder.mangaId);
    if (current?.path !== before?.path || current?.movingTo) return false;
    if (!(await this.isFreeFor(tx, folder.mangaId, folder.path))) return false;
    if (isNew && (await hasLookalike(tx, folder.mangaId, folder.path))) return false;
    await folderRepository.release(tx, folder.mangaId);
    await folderRepository.assign(tx, folder);
    return true;
  }
}

function assignedLike(reader: Reader, path: string): Promise<SeriesFolder[]> {
  return folderRepository.withPathKey(reader, pathKey(path));
}

/** Whether another series has a folder that readers would take for this one. */
async function hasLookalike(reader: Reader, mangaId: string, path: string): Promise<boolean> {
  return (await assignedLike(reader, path)).some(
    (assigned) => assigned.mangaId !== mangaId && hasSameSigns(assigned.path, path),
  );
}

function hasSameSigns(one: string, other: string): boolean {
  return signsKeptByKavita(one) === signsKeptByKavita(other);
}
