import { readFile } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { Injectable } from '@nestjs/common';
import { entriesOf } from '../common/files/files.js';
import { readZip, type ZipEntry } from '../common/files/zip.js';
import { readBytes } from '../common/http/http-body.js';
import { PAGE_BYTES } from '../common/size-limits.js';
import { BookIndex } from '../library/folder/book-index.js';
import { LibraryRoot } from '../library/folder/library-root.js';
import { isImageName, isPageName } from '../library/folder/names.js';
import { SeriesFolders } from '../library/folder/series-folders.js';
import { Library } from '../library/library.js';
import type { ChapterIdentity } from '../model/chapter.js';
import type { PageSet } from './page-set.js';

/** The pages of a chapter in the folder library. */
@Injectable()
export class LibraryPages {
  constructor(
    private readonly library: Library,
    private readonly root: LibraryRoot,
    private readonly folders: SeriesFolders,
    private readonly index: BookIndex,
  ) {}

  /** Null if there is no file, or none that can be opened here. */
  async of({ mangaId, chapterNumber }: ChapterIdentity): Promise<PageSet | null> {
    const folder = this.library.keepsBooks ? await this.folders.assignedTo(mangaId) : null;
    const book = folder && (await this.index.stored(mangaId)).find((one) => one.chapterNumber === chapterNumber);
    if (!folder || !book) return null;
    const path = this.root.resolve(folder.path, book.name);
    const pages = await this.root.read(() => (book.isImageFolder ? inFolder(path) : inArchive(path))).catch(() => null);
    return pages && { count: pages.count, read: (index) => this.root.read(() => pages.read(index)) };
  }
}

async function inFolder(path: string): Promise<PageSet> {
  const names = (await entriesOf(path))
    .map(({ name }) => name)
    .filter(isPageName)
    .sort((a, b) => a.localeCompare(b, 'en', { numeric: true }));
  return { count: names.length, read: (index) => readFile(join(path, names[index] ?? '')) };
}

async function inArchive(path: string): Promise<PageSet> {
  const pagesIn = (entries: ZipEntry[]): ZipEntry[] => entries.filter(({ name }) => isImageName(posix.basename(name)));
  return {
    count: await readZip(path, (entries) => Promise.resolve(pagesIn(entries).length)),
    read: (index) =>
      readZip(path, async (entries) => {
        const entry = pagesIn(entries)[index];
        return entry ? readBytes(entry.read(PAGE_BYTES, entry.name)) : Buffer.alloc(0);
      }),
  };
}
