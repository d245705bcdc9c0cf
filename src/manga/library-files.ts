import { BadGatewayException, ConflictException, Injectable } from '@nestjs/common';
import type { PageQuery } from '../api/paging.js';
import { ServiceError } from '../common/service-error.js';
import { BookIndex } from '../library/folder/book-index.js';
import { countLooseFiles } from '../library/folder/folder-walk.js';
import type { Book } from '../library/folder/folder.entities.js';
import { LibraryRoot } from '../library/folder/library-root.js';
import { SeriesFolders } from '../library/folder/series-folders.js';
import { type Verdict, Verifier } from '../library/folder/verifier.js';
import { Library, type LibrarySeries } from '../library/library.js';
import { MAX_NOTICES_OF_A_KIND, type Notice } from '../model/notice.js';
import type { FolderPage } from './dto/chapter-views.js';

/** The folder library's files as routes see them: another library is a 409, and an outage a 502. */
@Injectable()
export class LibraryFiles {
  constructor(
    private readonly library: Library,
    private readonly root: LibraryRoot,
    private readonly folders: SeriesFolders,
    private readonly verifier: Verifier,
    private readonly index: BookIndex,
  ) {}

  assertFolderLibrary(): void {
    if (this.library.keepsBooks) return;
    throw new ConflictException(
      `This is for the folder library. The ${this.library.kind} library has no files here, and cannot replace a chapter.`,
    );
  }

  async unclaimed(query: PageQuery): Promise<FolderPage> {
    const folders = await this.unclaimedPaths();
    const loose_files = await this.root.read(() => countLooseFiles(this.root.path)).catch(explainOutage);
    return { folders: query.cut(folders), loose_files, ...query.describe(folders.length) };
  }

  unclaimedPaths(): Promise<string[]> {
    this.assertFolderLibrary();
    return this.root.read(() => this.folders.unclaimed()).catch(explainOutage);
  }

  verify(series: LibrarySeries, signal?: AbortSignal): Promise<Verdict> {
    return this.verifier.verify(series, signal).catch(explainOutage);
  }

  /** What was last seen of a series' files. Null if the library has no folder for it. */
  async lastSeen(mangaId: string): Promise<Book[] | null> {
    const hasFolder = this.library.keepsBooks && (await this.folders.assignedTo(mangaId)) !== null;
    return hasFolder ? this.index.stored(mangaId) : null;
  }

  /** By `manga_id`, of those that have files. */
  async sizes(mangaIds: readonly string[]): Promise<Map<string, number>> {
    return this.library.keepsBooks ? this.index.sizes(mangaIds) : new Map();
  }

  damageCounts(): Promise<Map<string, number>> {
    return this.index.damageCounts();
  }

  /** They come from the files rather than from a scan, so that they appear with `verify` and go with the repair. */
  async damageNotices(mangaId: string): Promise<Notice[]> {
    const damaged = this.library.keepsBooks ? await this.index.damaged(mangaId) : [];
    return damaged.slice(0, MAX_NOTICES_OF_A_KIND).map(({ name, damage }) => ({
      kind: 'damaged_file',
      message: `"${name}" is damaged. ${damage ?? ''} Verify the series and repair it, to fetch it again.`,
    }));
  }
}

export function explainOutage(error: unknown): never {
  throw error instanceof ServiceError ? new BadGatewayException(error.message) : error;
}
