import { Module } from '@nestjs/common';
import { Settings } from '../config/settings.js';
import { ONE_OFF_RUN } from '../runtime/additions.js';
import { SourcesModule } from '../sources/sources.module.js';
import { Spool } from '../sources/spool.js';
import { Adoption } from './folder/adoption.js';
import { BookIndex } from './folder/book-index.js';
import { BookMover } from './folder/book-mover.js';
import { BookRenamer } from './folder/book-renamer.js';
import { DiskSpace } from './folder/disk-space.js';
import { FolderCatalogue } from './folder/folder-catalogue.js';
import { FolderClues } from './folder/folder-clues.js';
import { FolderMover } from './folder/folder-mover.js';
import { FolderMoves } from './folder/folder-moves.js';
import { FolderOptions } from './folder/folder-options.js';
import { FolderWalk } from './folder/folder-walk.js';
import { FolderLibrary } from './folder/folder.library.js';
import { LibraryCalls } from './folder/library-calls.js';
import { LibraryRoot } from './folder/library-root.js';
import { PartFiles } from './folder/part-files.js';
import { ReadersClient } from './folder/readers.client.js';
import { SeriesFiles } from './folder/series-files.js';
import { SeriesFolders } from './folder/series-folders.js';
import { Verifier } from './folder/verifier.js';
import { CUSTOM_LIBRARY, Library } from './library.js';
import { Refreshes } from './refreshes.js';
import { BackendClient } from './site/backend.client.js';
import { CachePurgeClient } from './site/cache-purge.client.js';
import { SiteLibrary } from './site/site.library.js';
import { UploaderClient } from './site/uploader.client.js';

const site = [SiteLibrary, BackendClient, UploaderClient, CachePurgeClient];
const folder = [
  FolderLibrary,
  Adoption,
  BookIndex,
  BookMover,
  BookRenamer,
  DiskSpace,
  FolderCatalogue,
  FolderClues,
  FolderMover,
  FolderMoves,
  FolderOptions,
  FolderWalk,
  LibraryCalls,
  LibraryRoot,
  PartFiles,
  ReadersClient,
  SeriesFiles,
  SeriesFolders,
  Verifier,
];

const chosenLibrary = {
  provide: Library,
  inject: [
    Settings,
    SiteLibrary,
    FolderLibrary,
    Spool,
    { token: CUSTOM_LIBRARY, optional: true },
    { token: ONE_OFF_RUN, optional: true },
  ],
  useFactory: (
    settings: Settings,
    onSite: Library,
    inFolder: Library,
    spool: Spool,
    custom?: Library,
    isOneOff?: true,
  ) => {
    const library = (isOneOff ? null : custom) ?? (settings.backendUrl ? onSite : inFolder);
    // Any other library takes its pages from disk.
    if (library === inFolder) spool.holdPagesInMemory();
    return library;
  },
};

@Module({
  imports: [SourcesModule],
  providers: [...site, ...folder, chosenLibrary, Refreshes],
  exports: [
    BookIndex,
    BookRenamer,
    DiskSpace,
    FolderClues,
    FolderMover,
    FolderOptions,
    Library,
    LibraryRoot,
    SeriesFolders,
    UploaderClient,
    Verifier,
  ],
})
export class LibraryModule {}
