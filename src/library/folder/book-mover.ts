import { randomUUID } from 'node:crypto';
import { rename } from 'node:fs/promises';
import { dirname, posix } from 'node:path';
import { Readable } from 'node:stream';
import { Injectable } from '@nestjs/common';
import pLimit from 'p-limit';
import { finishPart, writePart } from '../../common/files/files.js';
import { readZip, zipChunks } from '../../common/files/zip.js';
import { readBytes } from '../../common/http/http-body.js';
import { groupBy } from '../../common/lists.js';
import { PAGE_BYTES } from '../../common/size-limits.js';
import { decodeMarkup } from '../../common/text/decode-text.js';
import { Settings } from '../../config/settings.js';
import { nameChapter } from '../../file-names/chapter-name.js';
import type { Move } from '../library.js';
import { BookIndex } from './book-index.js';
import { isComicInfoName, readComicInfo, webKey } from './comic-info.js';
import type { SeriesFolder } from './folder.entities.js';
import { LibraryRoot } from './library-root.js';
import { isZipName } from './names.js';
import { PartFiles } from './part-files.js';

const PART_LABEL = 'move';

/** Gives files that we wrote other numbers. Each is whole and there once at every moment, and is known by its `Web`. */
@Injectable()
export class BookMover {
  /** A scan that was cancelled may still be moving files when the next one starts, or files are renamed. */
  readonly inTurn = pLimit(1);

  constructor(
    private readonly root: LibraryRoot,
    private readonly index: BookIndex,
    private readonly partFiles: PartFiles,
    private readonly settings: Settings,
  ) {}

  move(folder: SeriesFolder, seriesNames: string[], moves: readonly Move[]): Promise<void> {
    return this.inTurn(() => this.moveNow(folder, seriesNames, moves));
  }

  private async moveNow(folder: SeriesFolder, seriesNames: string[], moves: readonly Move[]): Promise<void> {
    const books = groupBy(await this.index.list(folder, seriesNames), ({ chapterNumber }) => chapterNumber);
    const renames = new Map<string, string>();
    await this.partFiles.removeDead(folder, PART_LABEL);
    // ComicInfo.xml decides a file's number, so all are right before any has its new name.
    for (const { url, from, to, volume } of moves) {
      for (const { name } of [...(books.get(from) ?? []), ...(books.get(to) ?? [])].filter(
        (book) => isZipName(book.name) && !book.isImageFolder,
      )) {
        const fields = !renames.has(name) && (await this.rewrite(this.root.resolve(folder.path, name), url, to));
        if (!fields) continue;
        const chapter = {
          number: to,
          volume,
          title: fields.get('title'),
          groups: [fields.get('scaninformation') ?? ''],
        };
        const newName = nameChapter(this.settings.fileNameTemplate, folder.seriesName, chapter);
        renames.set(name, posix.join(posix.dirname(name), newName));
        break;
      }
    }
    await this.renameAll(folder, renames);
  }

  /** Gives the fields of its ComicInfo.xml, if the file is the one from this URL. */
  private rewrite(path: string, url: string, number: number): Promise<Map<string, string> | null> {
    return readZip(path, async (entries) => {
      const info = entries.find(({ name }) => isComicInfoName(name));
      const xml = info ? decodeMarkup(await readBytes(info.read(PAGE_BYTES, info.name))) : '';
      const fields = readComicInfo(xml);
      if (webKey(fields.get('web') ?? '') !== webKey(url)) return null;
      if (Number(fields.get('number')) === number) return fields;

      const text = xml.replace(/<Number>[^<]*<\/Number>/, `<Number>${number}</Number>`);
      const contents = entries.map((entry) =>
        entry === info
          ? { name: entry.name, text }
          : { name: entry.name, open: () => Readable.from(entry.read(PAGE_BYTES, entry.name)) },
      );
      await finishPart(await writePart(dirname(path), PART_LABEL, this.root.inProgress(zipChunks(contents))), path);
      return fields;
    });
  }

  /** A file whose name is taken waits for that one to move. Of two that swap, one steps aside first. */
  private async renameAll({ path }: SeriesFolder, renames: ReadonlyMap<string, string>): Promise<void> {
    const waiting = new Map([...renames].filter(([from, to]) => from !== to));
    const renameTo = (from: string, to: string): Promise<void> =>
      rename(this.root.resolve(path, from), this.root.resolve(path, to));
    const free = async (from: string, chain: Set<string>): Promise<void> => {
      const to = waiting.get(from);
      if (to === undefined) return;
      waiting.delete(from);
      if (chain.has(to)) {
        const aside = from.replace(/\.\w+$/, ` (${randomUUID().slice(0, 8)})$&`);
        await renameTo(from, aside);
        waiting.set(aside, to);
        return;
      }
      await free(to, chain.add(from));
      // Someone else's file keeps its name, and ours is right all the same.
      if (!(await this.root.has(posix.join(path, to)))) await renameTo(from, to);
    };
    for (const from of waiting.keys()) await free(from, new Set());
  }
}
