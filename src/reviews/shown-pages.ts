import { BadRequestException, Injectable, NotFoundException } from '@nestjs/common';
import { readChapterParameter } from '../api/parameters.js';
import { counted } from '../common/text/text.js';
import { Database } from '../database/database.js';
import type { ImageExtension } from '../images/image-format.js';
import { examineImage, InvalidImageError } from '../images/inspect-image.js';
import { mediaTypeOf } from '../sources/covers.js';
import { SyncService } from '../sync/index.js';
import { LibraryPages } from './library-pages.js';
import type { PageSet } from './page-set.js';
import { SourcePages } from './source-pages.js';

type Place = 'library' | 'source';

/** Finds a chapter's pages in the library or else at its source, unless `from` says where. */
@Injectable()
export class ShownPages {
  constructor(
    private readonly database: Database,
    private readonly sync: SyncService,
    private readonly libraryPages: LibraryPages,
    private readonly sourcePages: SourcePages,
  ) {}

  async of(id: string, number: string, from?: Place): Promise<PageSet> {
    // A job's series has reviews without being registered.
    const isOfJob = (await this.sync.reviews.count(this.database.read, id)) > 0;
    const chapter = {
      mangaId: isOfJob ? id : (await this.sync.series.get(this.database.read, id)).mangaId,
      chapterNumber: readChapterParameter(number),
    };
    const inLibrary = from === 'source' ? null : await this.libraryPages.of(chapter);
    const pages = inLibrary ?? (from === 'library' ? null : await this.sourcePages.of(chapter));
    if (!pages) throw new NotFoundException(`Chapter ${number} has no pages to show here.`);
    return pages;
  }

  /** `page` is counted from 1. */
  async image(id: string, number: string, page: string, from?: Place): Promise<{ bytes: Buffer; type: string }> {
    if (!/^[1-9]\d{0,4}$/.test(page)) throw new BadRequestException('page must be a whole number from 1.');
    const pages = await this.of(id, number, from);
    if (Number(page) > pages.count) throw new NotFoundException(`The chapter has ${counted(pages.count, 'page')}.`);
    const bytes = await pages.read(Number(page) - 1).catch(() => Buffer.alloc(0));
    // By its content and never its name, so that no document is served as a page.
    const extension = await extensionOf(bytes);
    if (!extension) throw new NotFoundException(`Page ${page} is no image that can be shown.`);
    return { bytes, type: mediaTypeOf({ extension }) };
  }
}

function extensionOf(bytes: Buffer): Promise<ImageExtension | null> {
  // A damaged image is shown as far as it goes.
  return examineImage(bytes).then(
    ({ extension }) => extension,
    (error: unknown) => (error instanceof InvalidImageError && error.extension) || null,
  );
}
