import { NamedKey } from './api/keys/named-key.entity.js';
import { DailyCount } from './dashboard/daily-count.entity.js';
import { ReleaseDelay } from './dashboard/release-delay.entity.js';
import type { EntityClass } from './database/reader.js';
import { StoredValueRow } from './database/stored-value.js';
import { Delivery, ListenerState } from './events/outbox.entities.js';
import { WorkerRow } from './fleet/worker.entity.js';
import { ChapterStep, Entry, HoldPeriod, UndoData } from './history/history.entities.js';
import { BatchJob } from './jobs/batch-job.entity.js';
import { Book, SeriesFolder } from './library/folder/folder.entities.js';
import { DomainGate, SourceDomain } from './limits/domain.entities.js';
import { Hold } from './limits/hold.entity.js';
import { Match, MatchRow } from './matching/match.entities.js';
import { QueueEntry } from './nightly/queue-entry.entity.js';
import { Cooldown } from './notifications/cooldown.entity.js';
import { JobTask, SyncJob } from './sync-jobs/sync-job.entity.js';
import { SYNC_ENTITIES } from './sync/index.js';
import { Tip, Watch, WatchCursor } from './watch/watch.entities.js';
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
  ...SYNC_ENTITIES,
  SyncJob,
  JobTask,
  BatchJob,
  QueueEntry,
  Watch,
  WatchCursor,
  Tip,
  Match,
  MatchRow,
  Subscription,
  Cooldown,
  DailyCount,
  ReleaseDelay,
  WorkerRow,
  Entry,
  UndoData,
  ChapterStep,
  HoldPeriod,
  NamedKey,
];
