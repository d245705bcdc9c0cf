import { Module } from '@nestjs/common';
import { SyncModule } from '../sync/index.js';
import { BulkEditor } from './bulk-editor.js';
import { DomainMoves } from './domain-moves.js';
import { Exporter } from './exporter.js';
import { FileChanges } from './file-changes.js';
import { Importer } from './importer.js';
import { LibraryFiles } from './library-files.js';
import { LibraryController } from './library.controller.js';
import { MangaController } from './manga.controller.js';
import { Previewer } from './previewer.js';
import { Registrar } from './registrar.js';
import { Repairs } from './repairs.js';
import { SeriesActions } from './series-actions.js';
import { SeriesCovers } from './series-covers.js';
import { SeriesEditor } from './series-editor.js';
import { SeriesQueries } from './series-queries.js';
import { TransferController } from './transfer.controller.js';

@Module({
  imports: [SyncModule],
  controllers: [MangaController, LibraryController, TransferController],
  providers: [
    BulkEditor,
    DomainMoves,
    Exporter,
    FileChanges,
    Importer,
    LibraryFiles,
    Previewer,
    Registrar,
    Repairs,
    SeriesActions,
    SeriesCovers,
    SeriesEditor,
    SeriesQueries,
  ],
  exports: [FileChanges, LibraryFiles, Registrar, SeriesEditor, SeriesQueries],
})
export class MangaModule {}
