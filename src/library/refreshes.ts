import { Injectable } from '@nestjs/common';
import { distinct } from '../common/lists.js';
import { Settings } from '../config/settings.js';
import type { ProductEvent } from '../events/event.js';
import { Events } from '../events/events.js';
import { ReadersClient } from './folder/readers.client.js';
import { CachePurgeClient } from './site/cache-purge.client.js';

/** One call covers every chapter that was published before it, however many. */
const EVENTS_PER_CALL = 100_000;

/** Tells whatever shows the library that it has changed: soon after each publish, and once per interval at most. */
@Injectable()
export class Refreshes {
  constructor(purge: CachePurgeClient, readers: ReadersClient, events: Events, settings: Settings) {
    const targets = [
      { id: 'cache-purge', url: settings.cachePurgeUrl, refresh: purge.purge.bind(purge) },
      { id: 'komga', url: settings.komgaUrl, refresh: readers.rescanKomga.bind(readers) },
      { id: 'kavita', url: settings.kavitaUrl, refresh: readers.rescanKavita.bind(readers) },
    ];
    for (const { id, url, refresh } of targets) {
      if (!url) continue;
      events.addListener({
        id,
        types: ['chapter.published', 'batch.uploaded', 'series.renumbered', 'series.renamed', 'series.moved'],
        batchSize: EVENTS_PER_CALL,
        intervalMs: settings.cachePurgeIntervalMs,
        deliver: (changes, signal) => refresh(url, signal, distinct(changes.flatMap(mangaIdOf))),
      });
    }
  }
}

function mangaIdOf({ data }: ProductEvent): string[] {
  return 'manga_id' in data ? [data.manga_id] : [];
}
