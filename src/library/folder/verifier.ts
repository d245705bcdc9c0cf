import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { Injectable } from '@nestjs/common';
import { entriesOf, saveStream } from '../../common/files/files.js';
import { readZip } from '../../common/files/zip.js';
import { inspectImage, InvalidImageError } from '../../common/images/inspect-image.js';
import { ServiceError } from '../../common/service-error.js';
import { PAGE_BYTES } from '../../common/size-limits.js';
import { isSystemError, messageOf } from '../../common/text/text.js';
import { Spool } from '../../sources/spool.js';
import type { LibrarySeries } from '../library.js';
import { BookIndex } from './book-index.js';
import { namesOf } from './folder.library.js';
import { LibraryRoot } from './library-root.js';
import { isImageName, isZipName } from './names.js';
import { SeriesFolders } from './series-folders.js';

/** Image types that other tools store and that cannot be checked here. They are no damage. */
const UNCHECKED_TYPE = /\.(?:jxl|bmp)$/i;

export interface Damage {
  file: string;
  number: number | null;
  problem: string;
}

/** Reads every page of a series' books. */
@Injectable()
export class Verifier {
  constructor(
    private readonly root: LibraryRoot,
    private readonly folders: SeriesFolders,
    private readonly index: BookIndex,
    private readonly spool: Spool,
  ) {}

  verify(series: LibrarySeries): Promise<{ checked: number; damage: Damage[] }> {
    return this.root.read(async () => {
      const folder = await this.folders.claimOf(series.mangaId);
      if (!folder) return { checked: 0, damage: [] };
      const all = await this.index.list(folder, namesOf(series));
      const books = all.filter(({ name, isImageFolder }) => isImageFolder || isZipName(name));
      const damage: Damage[] = [];
      for (const { name, chapterNumber, isImageFolder } of books) {
        const path = this.root.resolve(folder.path, name);
        try {
          await (isImageFolder ? checkImageFolder(path) : this.checkZip(path));
        } catch (error) {
          if (isSystemError(error) || error instanceof ServiceError) throw error;
          damage.push({ file: name, number: chapterNumber, problem: messageOf(error) });
        }
      }
      return { checked: books.length, damage };
    });
  }

  private checkZip(path: string): Promise<void> {
    return readZip(path, async (entries) => {
      const pages = entries.filter(({ name }) => isImageName(name));
      if (pages.length === 0) throw new Error('It has no pages.');
      const { token } = await this.spool.collect(1, async ({ scratchPath }) => {
        for (const page of pages) {
          await saveStream(page.read(PAGE_BYTES, page.name), scratchPath);
          await checkPage(scratchPath, page.name);
          await rm(scratchPath);
        }
      });
      await this.spool.remove(token);
    });
  }
}

async function checkImageFolder(folder: string): Promise<void> {
  for (const { name } of await entriesOf(folder)) {
    if (isImageName(name)) await checkPage(join(folder, name), name);
  }
}

async function checkPage(path: string, name: string): Promise<void> {
  if (UNCHECKED_TYPE.test(name)) return;
  try {
    await inspectImage(path);
  } catch (cause) {
    throw cause instanceof InvalidImageError ? new Error(`${name} ${cause.message}.`, { cause }) : cause;
  }
}
