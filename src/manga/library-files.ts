import { BadGatewayException, ConflictException, Injectable } from '@nestjs/common';
import type { PageQuery } from '../common/api/paging.js';
import { ServiceError } from '../common/service-error.js';
import { FolderLibrary } from '../library/folder/folder.library.js';
import { LibraryRoot } from '../library/folder/library-root.js';
import { SeriesFolders } from '../library/folder/series-folders.js';
import { Verifier } from '../library/folder/verifier.js';
import { Library, type LibrarySeries } from '../library/library.js';
import type { FolderPage } from './dto/chapter-views.js';

/** The folder library's files as routes see them: another library is a 409, and an outage a 502. */
@Injectable()
export class LibraryFiles {
  constructor(
    private readonly library: Library,
    private readonly root: LibraryRoot,
    private readonly folders: SeriesFolders,
    private readonly verifier: Verifier,
  ) {}

  assertFolderLibrary(): void {
    if (this.library instanceof FolderLibrary) return;
    throw new ConflictException(
      `This is for the folder library. The ${this.library.kind} library has no files here, and cannot replace a chapter.`,
    );
  }

  async unclaimed(query: PageQuery): Promise<FolderPage> {
    this.assertFolderLibrary();
    const folders = await this.root.read(() => this.folders.unclaimed()).catch(explainOutage);
    return { folders: query.cut(folders), ...query.describe(folders.length) };
  }

  verify(series: LibrarySeries): ReturnType<Verifier['verify']> {
    return this.verifier.verify(series).catch(explainOutage);
  }
}

function explainOutage(error: unknown): never {
  throw error instanceof ServiceError ? new BadGatewayException(error.message) : error;
}
