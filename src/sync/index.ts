// All that other folders may import. `SyncService` is the way in, and the rest are its types and pure helpers.
export { SyncModule } from './sync.module.js';
export { SyncService } from './sync.service.js';
export { SYNC_ENTITIES } from './entities.js';
export { describeMismatch, SWITCH_REMEDY } from './library-kind.js';
export { Progress, TaskView, toTaskView } from './progress.dto.js';

export { numbersOf } from './reviews/reviews.js';
export type { Review } from './store/review.entity.js';
export type { ChapterRecord } from './store/chapter-record.entity.js';
export type { Scan, Urgency } from './store/scan.entity.js';
export {
  CHECK_MODES,
  type CheckMode,
  type Series,
  SERIES_STATUSES,
  type SeriesStatus,
  tagColumns,
  tagKey,
  titleColumns,
  urlColumns,
} from './store/series.entity.js';
export { SERIES_FACTS, type SeriesAddress, type SeriesFilter } from './store/series.repository.js';
export { rankOf, type Task, type TaskStatus } from './store/task.entity.js';
export { TASK_STATES } from './store/task.repository.js';

export { ignoredRanges, leftOutBy, NO_RULES } from './plan/chapter-rules.js';
export type { PlannedChapter } from './plan/plan.js';
export { type ScanOutcome, type ScanSubject, subjectOf } from './scans/scan-subject.js';
export type { Survey } from './scans/surveyor.js';
export { AlreadyRegisteredError } from './series/already-registered.js';
export { DEFAULT_INTERVAL_MINUTES, isSpared } from './series/next-scan.js';
export type { RemovedSeries } from './series/series-lifecycle.js';
export { hasTimeOfDay } from './rhythm/releases.js';
export type { WatchAdvice } from './series/series-scans.js';
export { progressOf } from './series/rounds.js';

// For jobs
export type { Asker } from './askers.js';
export { isWithin, JobInput, type JobSeries, rangeProblem } from './jobs/job-input.js';
export { jobEntry } from './jobs/job-entry.js';
export { JobRow } from './jobs/job-row.js';
export { JobView, toJobView } from './jobs/job-view.js';
export { describeFailedTasks, type WantedChapter } from './tasks/tasks.js';

// For what runs the work
export { Dispatcher } from './dispatch/dispatcher.js';
export { EmbeddedModule } from './dispatch/embedded.module.js';
export type { Claim, Work } from './dispatch/work.js';
export { SyncTicks } from './sync-ticks.js';
export { optionsApprovedIn } from './plan/decisions.js';
