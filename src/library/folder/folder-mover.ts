import { readlink, stat } from 'node:fs/promises';
import { isAbsolute, posix } from 'node:path';
import { Injectable } from '@nestjs/common';
import { entriesOf, unlessAbsent } from '../../common/files/files.js';
import { Database } from '../../database/database.js';
import type { Transaction } from '../../database/transaction.js';
import { Events } from '../../events/events.js';
import { FolderMoves, moveScope } from './folder-moves.js';
import { FolderOptions } from './folder-options.js';
import type { SeriesFolder } from './folder.entities.js';
import { folderRepository } from './folder.repository.js';
import { LibraryRoot } from './library-root.js';
import { isClutterFolder, typedKey } from './names.js';
import { SeriesFolders } from './series-folders.js';

/** The folder stays where it was, for the reason in the message. */
export class MoveRefusedError extends Error {}

/** Moves a series' folder with all that is in it, once it has seen that nothing is lost or mixed by that. */
@Injectable()
export class FolderMover {
  constructor(
    private readonly database: Database,
    private readonly root: LibraryRoot,
    private readonly folders: SeriesFolders,
    private readonly moves: FolderMoves,
    private readonly options: FolderOptions,
    private readonly events: Events,
  ) {}

  /** @throws MoveRefusedError */
  move(mangaId: string, typed: string, movedBy: string | null): Promise<{ from: string; to: string }> {
    return this.root.write(async () => {
      const folder = await this.moves.atRest(mangaId);
      if (!folder) throw new MoveRefusedError('It has no folder until it is scanned. Set the folder without moving.');
      const [from, to] = [folder.path, await this.spell(folder, typed)];
      if (from === to) await this.stay(folder);
      const problem = from !== to && (await this.moveTo({ ...folder, movedBy }, to));
      if (problem) throw new MoveRefusedError(`"${from}" cannot be moved to "${to}". ${problem}`);
      return { from, to };
    });
  }

  /** As on disk, except that the folder's own name may get another spelling. */
  private async spell({ path }: SeriesFolder, typed: string): Promise<string> {
    const spelt = await this.folders.spelt(typed);
    return spelt === path ? posix.join(posix.dirname(path), posix.basename(typed)) : spelt;
  }

  /** The option may name another folder, which the next scan would take. */
  private async stay({ mangaId, path }: SeriesFolder): Promise<void> {
    const moved = { manga_id: mangaId, folder: path };
    await this.database.write((tx) => this.events.emit(tx, 'series.moved', moved), moveScope(mangaId));
  }

  private async moveTo(folder: SeriesFolder, to: string): Promise<string | undefined> {
    const problem =
      problemWithPaths(folder.path, to) ??
      (await this.problemOnDisk(folder, to)) ??
      (await this.database.write((tx) => this.begin(tx, folder, to), moveScope(folder.mangaId)));
    return problem ?? this.moves.finish({ ...folder, movingTo: to }, to);
  }

  private async problemOnDisk({ mangaId, path }: SeriesFolder, to: string): Promise<string | undefined> {
    const [source, target] = [await this.statOf(path), await this.statOf(to)];
    // Where letter case is ignored, another spelling is the same folder.
    const isItself = typedKey(path) === typedKey(to) && source?.ino === target?.ino;
    if (target && !isItself && (!target.isDirectory() || (await entriesOf(this.root.resolve(to))).length > 0)) {
      return 'Something is there already. To use those files in place of its own, set the folder without moving.';
    }
    if (!source && (await folderRepository.hasBooks(this.database.read, mangaId))) return 'It is not there any more.';
    const link = await readlink(this.root.resolve(path)).catch(() => null);
    const breaksLink = link !== null && !isAbsolute(link) && posix.dirname(path) !== posix.dirname(to);
    return breaksLink ? 'It is a link, which would lead nowhere from there.' : undefined;
  }

  private statOf(path: string): Promise<Awaited<ReturnType<typeof stat>> | null> {
    return unlessAbsent(stat(this.root.resolve(path)), null);
  }

  private async begin(tx: Transaction, folder: SeriesFolder, to: string): Promise<string | undefined> {
    const named = (await this.options.store.all(tx)).map(({ mangaId, folder: path }) => ({ mangaId, path }));
    const others = [...named, ...(await folderRepository.places(tx))].filter((one) => one.mangaId !== folder.mangaId);
    const [source, target] = [typedKey(folder.path), typedKey(to)];
    for (const { mangaId, path } of others) {
      const [key, whose] = [typedKey(path), `"${path}", the folder of the series with the manga_id ${mangaId}.`];
      if (key === target) return `That is ${whose}`;
      if (isInside(target, key)) return `That lies inside ${whose}`;
      if (isInside(key, source) || isInside(key, target)) return `It would hold ${whose}`;
    }
    return (await folderRepository.beginMove(tx, folder, to)) ? undefined : 'It has just been moved or given up.';
  }
}

function problemWithPaths(from: string, to: string): string | undefined {
  if (isInside(typedKey(to), typedKey(from))) return 'That lies inside it. Move it somewhere else first.';
  const unseen = to.split('/').find((part) => part.startsWith('.') || isClutterFolder(part));
  return unseen && `Readers pass over a folder named "${unseen}".`;
}

function isInside(path: string, folder: string): boolean {
  return path.startsWith(`${folder}/`);
}
