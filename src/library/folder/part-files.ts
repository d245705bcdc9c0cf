import { rm, stat } from 'node:fs/promises';
import { Injectable } from '@nestjs/common';
import { entriesOf, isPartFile, unlessAbsent } from '../../common/files/files.js';
import { HOUR_MS, SECOND_MS } from '../../common/time/clock.js';
import { Database } from '../../database/database.js';
import { FolderMoves } from './folder-moves.js';
import type { SeriesFolder } from './folder.entities.js';
import { folderRepository } from './folder.repository.js';
import { LibraryRoot } from './library-root.js';

/** A cover or series.json is written in one go, and written again if it is lost. */
const SMALL_FILE_LIFE_MS = 2 * SECOND_MS;

/** A chapter's file before it has its name. */
export interface Part {
  folder: SeriesFolder;
  name: string;
}

/** Finds and removes half-written files, such as those that a crash leaves in the library. */
@Injectable()
export class PartFiles {
  constructor(
    private readonly database: Database,
    private readonly root: LibraryRoot,
    private readonly moves: FolderMoves,
  ) {}

  /** Where a part is now. It has gone along with a folder that was moved, unless it was begun just after that. */
  async locate({ name, folder: begunIn }: Part, folder: SeriesFolder): Promise<string> {
    const hasMoved = folder.path !== begunIn.path && (await this.root.has(`${folder.path}/${name}`));
    return this.root.resolve((hasMoved ? folder : begunIn).path, name);
  }

  async discard(part: Part): Promise<void> {
    const folder = (await folderRepository.folderOf(this.database.read, part.folder.mangaId)) ?? part.folder;
    await rm(await this.locate(part, folder), { force: true });
    if (folder.path !== part.folder.path) await this.moves.removeIfEmpty(part.folder.path);
  }

  /** For when nobody else is writing. */
  async removeAll(mangaIds: readonly string[]): Promise<void> {
    for (const folder of await folderRepository.foldersOf(this.database.read, mangaIds)) {
      // A library that cannot be read is an outage for later, not a reason not to start.
      await this.remove(folder, () => true).catch(() => undefined);
    }
  }

  /** Those with `label` are known to be dead. Any other may be in use, until it has lain untouched for long enough. */
  removeDead(folder: SeriesFolder, label?: string): Promise<void> {
    return this.remove(folder, (name, ageMs) => {
      if (label !== undefined && name.startsWith(`.${label}-`)) return true;
      return ageMs > (name.startsWith('.file-') ? SMALL_FILE_LIFE_MS : HOUR_MS);
    });
  }

  private async remove(folder: SeriesFolder, isDead: (name: string, ageMs: number) => boolean): Promise<void> {
    const names = (await entriesOf(this.root.resolve(folder.path))).map(({ name }) => name);
    for (const name of names.filter(isPartFile)) {
      const path = this.root.resolve(folder.path, name);
      const stats = await unlessAbsent(stat(path), null);
      if (stats && isDead(name, Date.now() - stats.mtimeMs)) await rm(path, { force: true });
    }
  }
}
