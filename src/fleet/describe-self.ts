import { hostname } from 'node:os';
import { PRODUCT_VERSION } from '../common/product.js';
import { toIso } from '../common/time/clock.js';
import type { Settings } from '../config/settings.js';
import type { Dispatcher } from '../sync/index.js';
import type { WorkerRow } from './worker.entity.js';

export function describeSelf(
  id: string,
  settings: Settings,
  dispatcher: Dispatcher,
  now: number,
): Omit<WorkerRow, 'leadsUntil'> {
  return {
    id,
    host: `${hostname()}:${settings.port}`,
    role: settings.role,
    version: PRODUCT_VERSION,
    chapterSlots: settings.chapterSlots,
    chaptersRunning: dispatcher.running('chapters'),
    scanSlots: settings.maxConcurrentScans,
    scansRunning: dispatcher.running('scans'),
    startedAt: toIso(Math.round(performance.timeOrigin)),
    lastSeenAt: now,
  };
}
