// The public API. docs/extending.md shows how it is used.
import 'reflect-metadata';

// Running
export { main } from './program.js';
export type { Additions } from './runtime/additions.js';
export { createServer, type ServerOptions } from './server.js';

// To inject anywhere
export { HttpClient } from './common/http/http-client.js';
export { Clock } from './common/time/clock.js';
export { Environment } from './config/environment.service.js';
export { Settings } from './config/settings.js';
export { Database } from './database/database.js';
export { Events } from './events/events.js';
export { History } from './history/history.js';
export { perSecond, RequestRates } from './limits/request-rates.js';

// Events and tables
export type { Reader } from './database/reader.js';
export { sql } from './database/sql.js';
export type { Transaction } from './database/transaction.js';
export { WriteScope } from './database/write-scope.js';
export type { EventData, EventType, ProductEvent } from './events/event.js';
export type { Listener } from './events/listener.js';

// Routes
export { Open } from './api/api-key.guard.js';
export { type KeyHolder, NeedsRole, type Role, SentBy } from './api/roles.js';

// Errors
export { domainService, FinalError, type Service, ServiceError } from './common/service-error.js';
export { StartupError } from './common/startup-error.js';
export { UnusableArchiveError } from './sources/source.js';

// A source
export { domainOf } from './common/urls.js';
export { PageDownloader } from './sources/page-downloader.js';
export {
  type Archive,
  type ChapterRequest,
  type FetchRequest,
  type ListedChapter,
  type Listing,
  type ListMemo,
  type ListRequest,
  type SeriesDetails,
  Source,
  type SourceRequest,
} from './sources/source.js';
export { Sources } from './sources/sources.js';
export { SourcesModule } from './sources/sources.module.js';
export type { FoundSeries, SearchPage, SearchRequest } from './sources/search.js';
export type { Update, UpdatesPage, UpdatesRequest } from './sources/updates.js';

// A library
export { entriesOf, finishPart, writePart } from './common/files/files.js';
export { asStorageOutage } from './common/files/storage-errors.js';
export { streamZip } from './common/files/zip.js';
export {
  CUSTOM_LIBRARY,
  Library,
  type LibraryChapter,
  type LibraryContents,
  type LibrarySeries,
  type NewChapter,
  type StagedChapter,
} from './library/library.js';
export { RemoteArchives, ZIP_STORE } from './sources/remote-archives.js';
export { SPOOL } from './sources/spool.js';
