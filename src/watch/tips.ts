import { Injectable } from '@nestjs/common';
import { distinct } from '../common/lists.js';
import { Clock, HOUR_MS, toIso } from '../common/time/clock.js';
import { domainOf } from '../common/urls.js';
import type { Reader } from '../database/reader.js';
import type { Transaction } from '../database/transaction.js';
import type { EventData } from '../events/event.js';
import { Events } from '../events/events.js';
import { type Series, SyncService } from '../sync/index.js';
import { tipRepository, watchRepository } from './watch.repository.js';

/** A list may name a series again and again for nothing. Past this many hints in vain, its scans are an hour apart. */
const MAX_IDLE_HINTS = 3;

/** Pairs what a watch tells with what scans find. That shows its misses, and which series it can stand in for. */
@Injectable()
export class Tips {
  constructor(
    private readonly sync: SyncService,
    private readonly clock: Clock,
    events: Events,
  ) {
    sync.spareScansOf((reader, series) => this.isWatched(reader, series));
    events.observe('scan.ended', (tx, scan) => this.noteScan(tx, scan));
    events.observe('series.removed', (tx, { manga_id }) => tipRepository.remove(tx, { mangaId: manga_id }));
  }

  /** Asks for the series' scan. Of one that is not scanned unasked, it is only noted. */
  async noteHint(tx: Transaction, series: Series, domain: string): Promise<void> {
    const key = { mangaId: series.mangaId, domain };
    const tip = (await tipRepository.ofSeries(tx, series.mangaId)).find((one) => one.domain === domain);
    const hints = (tip?.hints ?? 0) + 1;
    if (tip?.kind === 'found') await tipRepository.remove(tx, key);
    else await tipRepository.save(tx, { ...key, kind: 'hinted', at: this.clock.nowIso(), hints });
    if (!series.autoSyncEnabled || series.blocked) return;
    if (hints <= MAX_IDLE_HINTS) await this.sync.scanSeries(tx, series, 'single');
    else await this.sync.scanBy(tx, series, toIso(Date.parse(series.lastScanAttemptAt ?? series.createdAt) + HOUR_MS));
  }

  private async noteScan(tx: Transaction, scan: EventData['scan.ended']): Promise<void> {
    const { manga_id: mangaId, domains_with_release: released } = scan;
    const previousAt = scan.previous_scan_at ?? '';
    const hints = (await tipRepository.ofSeries(tx, mangaId)).filter(({ kind }) => kind === 'hinted');
    // One that came during this scan may be of a release that it has not seen.
    for (const { domain, at } of hints.filter((hint) => hint.at <= (scan.started_at ?? ''))) {
      // A series' page may lag behind the list, so a hint lasts for two scans.
      if (scan.domains_grown.includes(domain) || at < previousAt) await tipRepository.remove(tx, { mangaId, domain });
    }
    const untold = released.filter((domain) => !hints.some((hint) => hint.domain === domain));
    for (const { domain, unbrokenSince } of untold.length > 0 ? await watchRepository.healthyAmong(tx, untold) : []) {
      if ((unbrokenSince ?? '') > previousAt) continue;
      await tipRepository.save(tx, { mangaId, domain, kind: 'found', at: this.clock.nowIso(), hints: 0 });
    }
  }

  /** Every source's watch must have been healthy since before the last scan, or a release could lie in between. */
  private async isWatched(reader: Reader, series: Series): Promise<boolean> {
    const domains = distinct([series.sourceDomain, ...series.fallbackUrls.map(domainOf)]);
    const watches = await watchRepository.healthyAmong(reader, domains);
    const covering = watches.filter(({ unbrokenSince }) => (unbrokenSince ?? '') <= (series.lastScanAttemptAt ?? ''));
    if (covering.length < domains.length) return false;
    return (await tipRepository.ofSeries(reader, series.mangaId)).every(({ kind }) => kind !== 'hinted');
  }
}
