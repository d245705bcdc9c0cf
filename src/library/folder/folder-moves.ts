import { rmdir } from 'node:fs/promises';
import { posix } from 'node:path';
import { Injectable, Logger } from '@nestjs/common';
import { entriesOf, finishPart, makeFolder } from '../../common/files/files.js';
import { codeOf, messageOf } from '../../common/text/text.js';
import { Database } from '../../database/database.js';
import { WriteScope } from '../../database/write-scope.js';
import { Events } from '../../events/events.js';
import type { SeriesFolder } from './folder.entities.js';
import { folderRepository } from './folder.repository.js';
import { LibraryRoot } from './library-root.js';

export function moveScope(mangaId: string): WriteScope {
  return WriteScope.registry.and(WriteScope.series(mangaId));
}

/**
 * Finishes the moves of folders, and gets other work safely past them. A move is stored, made by one rename, and then
 * noted as done. Whoever finds one stored finishes it, so nothing waits for a worker that has died.
 * Use it within a call to the library.
 */
@Injectable()
export class FolderMoves {
  private readonly logger = new Logger(FolderMoves.name);

  constructor(
    private readonly database: Database,
    private readonly root: LibraryRoot,
    private readonly events: Events,
  ) {}

  /** The series' folder, once it is not on the move. */
  async atRest(mangaId: string): Promise<SeriesFolder | null> {
    for (;;) {
      const folder = await folderRepository.folderOf(this.database.read, mangaId);
      if (!folder?.movingTo) return folder;
      await this.finish(folder, folder.movingTo);
    }
  }

  /** Finishes the moves that a crash has cut short. Unlike the other methods, it is a call to the library of its own. */
  async finishAll(): Promise<void> {
    for (const { mangaId } of await folderRepository.moving(this.database.read)) {
      await this.root.write(() => this.atRest(mangaId));
    }
  }

  /** Repeats `read` if the folder was moved meanwhile, since what it then saw was an empty place. */
  async reading<Result>(start: SeriesFolder, read: (folder: SeriesFolder) => Promise<Result>): Promise<Result> {
    const [folder, result] = await this.writing(start, async (used) => [used, await read(used)] as const);
    const moved = await this.movedFrom(folder);
    return moved ? this.reading(moved, read) : result;
  }

  /** Repeats `write` if it failed because the folder was moved meanwhile. */
  async writing<Result>(folder: SeriesFolder, write: (folder: SeriesFolder) => Promise<Result>): Promise<Result> {
    try {
      return await write(folder);
    } catch (error) {
      const moved = codeOf(error) === 'ENOENT' && (await this.movedFrom(folder));
      if (!moved) throw error;
      return this.writing(moved, write);
    }
  }

  /** Gives the reason if the folder has to stay where it is. */
  async finish(folder: SeriesFolder, to: string): Promise<string | undefined> {
    const { mangaId, path } = folder;
    const problem = await this.rename(path, to);
    await this.removeIfEmpty(posix.dirname(problem ? to : path));
    await this.database.write(async (tx) => {
      const hasEnded = await folderRepository.endMove(tx, folder, problem ? path : to);
      const moved = { manga_id: mangaId, folder: to, from: path, actor: folder.movedBy };
      if (hasEnded && !problem) await this.events.emit(tx, 'series.moved', moved);
    }, moveScope(mangaId));
    if (problem) this.logger.warn(`"${path}" was not moved to "${to}". ${problem}`, { manga_id: mangaId });
    return problem;
  }

  /** Also removes the empty folders above it, which would otherwise be listed as series. */
  async removeIfEmpty(path: string): Promise<void> {
    try {
      for (let folder = path; folder !== '.'; folder = posix.dirname(folder)) await rmdir(this.root.resolve(folder));
    } catch {
      // It holds something.
    }
  }

  private async movedFrom({ mangaId, path }: SeriesFolder): Promise<SeriesFolder | null> {
    const current = await this.atRest(mangaId);
    return current?.path === path ? null : current;
  }

  private async rename(from: string, to: string): Promise<string | undefined> {
    if (!(await this.root.has(from))) return undefined;
    try {
      await makeFolder(this.root.resolve(posix.dirname(to)));
      // Windows does not rename onto an empty folder.
      await rmdir(this.root.resolve(to)).catch(() => undefined);
      await finishPart(this.root.resolve(from), this.root.resolve(to));
      return undefined;
    } catch (error) {
      // Someone else has made the move. A chapter on its way may have made the old folder anew, for its hidden part.
      const left = await entriesOf(this.root.resolve(from));
      if (left.every(({ name }) => name.endsWith('.part')) && (await this.root.has(to))) return undefined;
      return codeOf(error) === 'EXDEV'
        ? 'That place is on another disk. Move the files yourself, and then set the folder.'
        : messageOf(error);
    }
  }
}
