import { Module } from '@nestjs/common';
import { LibraryModule } from '../library/library.module.js';
import { AllSourcesModule } from '../sources/all-sources.module.js';
import { SourcesModule } from '../sources/sources.module.js';
import { ArchivesController } from './archives.controller.js';
import { Askers } from './askers.js';
import { JobSubjects } from './jobs/job-input.js';
import { Leftovers } from './leftovers.js';
import { LibraryKind } from './library-kind.js';
import { OutageEffects } from './outage-effects.js';
import { Rerouter } from './rerouter.js';
import { Reviews } from './reviews/reviews.js';
import { ShortChapters } from './reviews/short-chapters.js';
import { Verdicts } from './reviews/verdicts.js';
import { FileMoves } from './scans/file-moves.js';
import { ScanSchedule } from './scans/scan-schedule.js';
import { ScanVisits } from './scans/scan-visits.js';
import { ScanWork } from './scans/scan-work.js';
import { Scanner } from './scans/scanner.js';
import { Scans } from './scans/scans.js';
import { Surveyor } from './scans/surveyor.js';
import { DomainMover } from './series/domain-mover.js';
import { LibraryViews } from './series/library-views.js';
import { FolderOptionStore } from './series/folder-option-store.js';
import { Rounds } from './series/rounds.js';
import { SeriesAsker } from './series/series-asker.js';
import { SeriesIdentity } from './series/series-identity.js';
import { SeriesLifecycle } from './series/series-lifecycle.js';
import { SeriesScans } from './series/series-scans.js';
import { SeriesTasks } from './series/series-tasks.js';
import { WaitingReasons } from './series/waiting-reasons.js';
import { SyncService } from './sync.service.js';
import { ArchiveKeeper } from './tasks/archive-keeper.js';
import { ChapterSchedule } from './tasks/chapter-schedule.js';
import { ChapterWork } from './tasks/chapter-work.js';
import { PausableFetches } from './tasks/pausable-fetches.js';
import { Pipeline } from './tasks/pipeline.js';
import { Tasks } from './tasks/tasks.js';
import { Transitions } from './tasks/transitions.js';
import { UnitOfWork } from './unit-of-work.js';

// Other folders use only `SyncService`. The rest are exported for modules that were written against 0.1.1.
const shared = [
  SyncService,
  Askers,
  ChapterSchedule,
  LibraryViews,
  Scans,
  SeriesIdentity,
  SeriesScans,
  SeriesTasks,
  Surveyor,
  JobSubjects,
  ScanWork,
  ChapterWork,
  Rerouter,
  Tasks,
  WaitingReasons,
];
const scanning = [FileMoves, ScanSchedule, ScanVisits, Scanner];
const reviewing = [Reviews, ShortChapters, Verdicts];
const chapters = [ArchiveKeeper, OutageEffects, PausableFetches, Pipeline, Transitions];

@Module({
  imports: [SourcesModule, AllSourcesModule, LibraryModule],
  controllers: [ArchivesController],
  providers: [
    ...shared,
    ...scanning,
    ...chapters,
    ...reviewing,
    DomainMover,
    Leftovers,
    LibraryKind,
    FolderOptionStore,
    Rounds,
    SeriesAsker,
    SeriesLifecycle,
    UnitOfWork,
  ],
  exports: [...shared, SourcesModule, LibraryModule],
})
export class SyncModule {}
