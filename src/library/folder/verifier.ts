import { Injectable } from '@nestjs/common';
import type { LibrarySeries } from '../library.js';
import { findDamage } from './book-check.js';
import { BookIndex } from './book-index.js';
import { FolderMoves } from './folder-moves.js';
import type { Book } from './folder.entities.js';
import { namesOf } from './folder.library.js';
import { isZipFile } from './identify-book.js';
import { LibraryRoot } from './library-root.js';
import { SeriesFolders } from './series-folders.js';

export interface Damage {
  file: string;
  number: number | null;
  problem: string;
}

export interface Verdict {
  checked: number;
  damage: Damage[];
  /** The numbers that have a file, whole or not. */
  held: number[];
  /** The names of the volumes that are whole. */
  volumes: string[];
}

/** Reads every page of a series' books, and notes in the index which are damaged. */
@Injectable()
export class Verifier {
  constructor(
    private readonly root: LibraryRoot,
    private readonly folders: SeriesFolders,
    private readonly index: BookIndex,
    private readonly moves: FolderMoves,
  ) {}

  async verify(series: LibrarySeries, signal?: AbortSignal): Promise<Verdict> {
    const assigned = await this.folders.assignedTo(series.mangaId);
    if (!assigned) return { checked: 0, damage: [], held: [], volumes: [] };
    const [folder, books] = await this.root.read(() =>
      this.moves.reading(assigned, async (one) => [one, await this.index.list(one, namesOf(series))] as const),
    );
    const verdict: Verdict = {
      checked: 0,
      damage: [],
      held: books.flatMap(({ chapterNumber }) => chapterNumber ?? []),
      volumes: [],
    };
    for (const book of books) {
      // A call for each book, so that other work gets its turns in between.
      const problem = await this.root.read(() => this.check(`${folder.path}/${book.name}`, book, signal));
      if (book.kind === 'volume' && !problem) verdict.volumes.push(book.name);
      if (problem === undefined) continue;
      verdict.checked++;
      if (problem) verdict.damage.push({ file: book.name, number: book.chapterNumber, problem });
      if (problem !== book.damage) await this.index.noteDamage(book, problem);
    }
    return verdict;
  }

  /** Undefined if it cannot be checked. A file may be moved or replaced while the others are read. */
  private async check(name: string, { isImageFolder }: Book, signal?: AbortSignal): ReturnType<typeof findDamage> {
    const path = this.root.resolve(name);
    const isCheckable = (await this.root.has(name)) && (isImageFolder || (await isZipFile(path)));
    return isCheckable ? findDamage(path, isImageFolder, signal) : undefined;
  }
}
