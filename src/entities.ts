import type { EntityClass } from './database/reader.js';
import { StoredValueRow } from './database/stored-value.js';
import { Delivery, ListenerState } from './events/outbox.entities.js';
import { Book, SeriesFolder } from './library/folder/folder.entities.js';
import { DomainGate, SourceDomain } from './limits/domain.entities.js';
import { Hold } from './limits/hold.entity.js';
import { ChapterRecord } from './sync/chapters/chapter-record.entity.js';
import { Scan } from './sync/scans/scan.entity.js';
import { ScanReport, Series } from './sync/series/series.entity.js';
import { Lane, Task } from './sync/tasks/task.entity.js';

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
];
