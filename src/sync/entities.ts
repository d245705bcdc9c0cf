import { ChapterRecord } from './store/chapter-record.entity.js';
import { KeptMemo } from './store/kept-memo.entity.js';
import { Review } from './store/review.entity.js';
import { Scan } from './store/scan.entity.js';
import { ScanReport, Series } from './store/series.entity.js';
import { Lane, Task } from './store/task.entity.js';

export const SYNC_ENTITIES = [Series, ScanReport, KeptMemo, ChapterRecord, Scan, Task, Lane, Review];
