import { DailyCount } from './dashboard/daily-count.entity.js';
import type { EntityClass } from './database/reader.js';
import { StoredValueRow } from './database/stored-value.js';
import { Delivery, ListenerState } from './events/outbox.entities.js';
import { WorkerRow } from './fleet/worker.entity.js';
import { BatchJob } from './jobs/batch-job.entity.js';
import { Book, SeriesFolder } from './library/folder/folder.entities.js';
import { DomainGate, SourceDomain } from './limits/domain.entities.js';
import { Hold } from './limits/hold.entity.js';
import { QueueEntry } from './nightly/queue-entry.entity.js';
import { Cooldown } from './notifications/cooldown.entity.js';
import { JobTask, SyncJob } from './sync-jobs/sync-job.entity.js';
import { ChapterRecord } from './sync/chapters/chapter-record.entity.js';
import { Scan } from './sync/scans/scan.entity.js';
import { ScanReport, Series } from './sync/series/series.entity.js';
import { Lane, Task } from './sync/tasks/task.entity.js';
import { Subscription } from './webhooks/subscription.entity.js';

/** Every table. A new one needs a migration as well. */
export const ENTITIES: EntityClass<object>[] = [
  StoredValueRow,
  SourceDomain,
  DomainGate,
  Hold,
  Delivery,
  ListenerState,
  SeriesFolder,
  Book,
  Series,
  ScanReport,
  ChapterRecord,
  Scan,
  Task,
  Lane,
  SyncJob,
  JobTask,
  BatchJob,
  QueueEntry,
  Subscription,
  Cooldown,
  DailyCount,
  WorkerRow,
];
