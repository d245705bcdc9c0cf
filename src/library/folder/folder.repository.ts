import type { Reader } from '../../database/reader.js';
import { sql } from '../../database/sql.js';
import type { Transaction } from '../../database/transaction.js';
import { not } from '../../database/where.js';
import { WriteScope } from '../../database/write-scope.js';
import type { Pruning } from '../../runtime/pruning.js';
import { Book, SeriesFolder } from './folder.entities.js';
import { pathKey } from './names.js';

/** Which folder is each series', and what is known of the books in it. */
export const folderRepository = {
  folderOf: (reader: Reader, mangaId: string): Promise<SeriesFolder | null> =>
    reader.findOne(SeriesFolder, { mangaId }),

  foldersOf: (reader: Reader, mangaIds: readonly string[]): Promise<SeriesFolder[]> =>
    reader.find(SeriesFolder, { mangaId: mangaIds }),

  withPathKey: (reader: Reader, pathKey: string): Promise<SeriesFolder[]> => reader.find(SeriesFolder, { pathKey }),

  paths: (reader: Reader): Promise<string[]> => reader.distinct(SeriesFolder, 'path'),

  /** Every folder that a series has, or is moving to. */
  places: (reader: Reader): Promise<Pick<SeriesFolder, 'mangaId' | 'path'>[]> =>
    reader.rows(sql`
      SELECT manga_id AS "mangaId", path FROM library_folders
      UNION ALL SELECT manga_id, moving_to FROM library_folders WHERE moving_to IS NOT NULL`),

  moving: (reader: Reader): Promise<SeriesFolder[]> => reader.find(SeriesFolder, { movingTo: not(null) }),

  /** Says whether the folder was still where it is thought to be. */
  async beginMove(tx: Transaction, { mangaId, path, movedBy }: SeriesFolder, to: string): Promise<boolean> {
    return (await tx.changeWhere(SeriesFolder, { mangaId, path, movingTo: null }, { movingTo: to, movedBy })) > 0;
  },

  /** Says whether that move had not been ended by someone else. */
  async endMove(tx: Transaction, { mangaId, path, movingTo }: SeriesFolder, at: string): Promise<boolean> {
    const ended = { path: at, pathKey: pathKey(at), movingTo: null };
    return (await tx.changeWhere(SeriesFolder, { mangaId, path, movingTo }, ended)) > 0;
  },

  someWithBooks: (reader: Reader, limit: number): Promise<SeriesFolder[]> =>
    reader.find(SeriesFolder, sql`EXISTS (SELECT 1 FROM library_files f WHERE f.manga_id = library_folders.manga_id)`, {
      limit,
    }),

  assign: (tx: Transaction, folder: SeriesFolder): Promise<SeriesFolder> => tx.insert(SeriesFolder, folder),

  async release(tx: Transaction, mangaId: string): Promise<void> {
    await tx.removeWhere(SeriesFolder, { mangaId });
    await tx.removeWhere(Book, { mangaId });
  },

  books: (reader: Reader, mangaId: string): Promise<Book[]> => reader.find(Book, { mangaId }),

  hasBooks: (reader: Reader, mangaId: string): Promise<boolean> => reader.exists(Book, { mangaId }),

  countChapters: (reader: Reader, mangaId: string): Promise<number> => reader.count(Book, { mangaId, kind: 'chapter' }),

  /** Of the books that are known not to be this chapter. */
  otherNames: (reader: Reader, mangaId: string, number: number): Promise<string[]> =>
    reader.distinct(Book, 'name', [{ mangaId }, sql`(chapter_number IS NULL OR chapter_number <> ${number})`]),

  damaged: (reader: Reader, mangaId: string): Promise<Book[]> =>
    reader.find(Book, { mangaId, damage: not(null) }, { orderBy: ['chapterNumber', 'name'] }),

  async damageCounts(reader: Reader): Promise<Map<string, number>> {
    const rows = await reader.rows<{ manga_id: string; count: number }>(
      sql`SELECT manga_id, COUNT(*) AS count FROM library_files WHERE damage IS NOT NULL GROUP BY manga_id`,
    );
    return new Map(rows.map(({ manga_id, count }) => [manga_id, count]));
  },

  /** Of those that have measured books. */
  async sizes(reader: Reader, mangaIds: readonly string[]): Promise<Map<string, number>> {
    const rows = await reader.rows<{ manga_id: string; bytes: number }>(sql`
      SELECT manga_id, SUM(size_bytes) AS bytes FROM library_files
      WHERE manga_id IN (${mangaIds}) AND size_bytes IS NOT NULL GROUP BY manga_id`);
    return new Map(rows.map(({ manga_id, bytes }) => [manga_id, bytes]));
  },

  saveBook: (tx: Transaction, book: Book): Promise<Book> => tx.upsert(Book, book),

  /** Nothing is noted if the file has been replaced since. */
  noteDamage: (tx: Transaction, { mangaId, name, fingerprint }: Book, damage: string | null): Promise<number> =>
    tx.changeWhere(Book, { mangaId, name, fingerprint }, { damage }),

  removeBook: (tx: Transaction, book: Book): Promise<void> => tx.remove(Book, book),

  forgetBooks: (tx: Transaction): Promise<number> => tx.removeWhere(Book, {}),

  /** Any series may be registered meanwhile, hence the scope. */
  pruneWith(pruning: Pruning): void {
    pruning.addRows(SeriesFolder, () => pruning.isOfNoSeries(sql`library_folders.manga_id`), WriteScope.everything);
    pruning.addRows(Book, () => sql`manga_id NOT IN (SELECT manga_id FROM library_folders)`, WriteScope.everything);
  },
};
