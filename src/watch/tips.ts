import { Injectable } from '@nestjs/common';
import { distinct } from '../common/lists.js';
import { Clock, HOUR_MS, MINUTE_MS, toIso } from '../common/time/clock.js';
import { domainOf } from '../common/urls.js';
import type { Reader } from '../database/reader.js';
import type { Transaction } from '../database/transaction.js';
import type { EventData } from '../events/event.js';
import { Events } from '../events/events.js';
import { type Series, SyncService, type WatchAdvice } from '../sync/index.js';
import type { Tip } from './watch.entities.js';
import { tipRepository, watchRepository } from './watch.repository.js';

/** A list may name a series again and again for nothing. Past this many hints in vain, its scans are an hour apart. */
const MAX_IDLE_HINTS = 3;
/** A series' page may lag behind the list, so it is read again after about 15 minutes, an hour and five hours more. */
const LAG = { firstWaitMs: 15 * MINUTE_MS, growth: 4, longestMs: 6 * HOUR_MS };

/** Pairs what a watch tells with what scans find. That shows its misses, and which series it can stand in for. */
@Injectable()
export class Tips {
  constructor(
    private readonly sync: SyncService,
    private readonly clock: Clock,
    events: Events,
  ) {
    sync.spareScansOf((reader, series) => this.advise(reader, series));
    events.observe('scan.ended', (tx, scan) => this.noteScan(tx, scan));
    events.observe('series.removed', (tx, { manga_id }) => tipRepository.remove(tx, { mangaId: manga_id }));
  }

  /** Asks for the series' scan. Of one that is not scanned unasked, it is only noted. */
  async noteHint(tx: Transaction, series: Series, domain: string): Promise<void> {
    const key = { mangaId: series.mangaId, domain };
    const tip = (await tipRepository.ofSeries(tx, series.mangaId)).find((one) => one.domain === domain);
    const hint: Tip = { ...key, kind: 'hinted', at: this.clock.nowIso(), hints: (tip?.hints ?? 0) + 1 };
    if (tip?.kind === 'found') await tipRepository.remove(tx, key);
    else await tipRepository.save(tx, hint);
    if (!series.autoSyncEnabled || series.blocked) return;
    if (hint.hints <= MAX_IDLE_HINTS) await this.sync.scanSeries(tx, series, 'single');
    else await this.sync.scanBy(tx, series, toIso(nextLookAt(hint, series)));
  }

  private async noteScan(tx: Transaction, scan: EventData['scan.ended']): Promise<void> {
    const { manga_id: mangaId, domains_with_release: released } = scan;
    const previousAt = scan.previous_scan_at ?? '';
    const hints = (await tipRepository.ofSeries(tx, mangaId)).filter(({ kind }) => kind === 'hinted');
    // One that came during this scan may be of a release that it has not seen.
    for (const { domain, at } of hints.filter((hint) => hint.at <= (scan.started_at ?? ''))) {
      const wasInVain = this.clock.now() - Date.parse(at) >= LAG.longestMs;
      if (scan.domains_grown.includes(domain) || wasInVain) await tipRepository.remove(tx, { mangaId, domain });
    }
    const untold = released.filter((domain) => !hints.some((hint) => hint.domain === domain));
    for (const { domain, unbrokenSince } of untold.length > 0 ? await watchRepository.healthyAmong(tx, untold) : []) {
      if ((unbrokenSince ?? '') > previousAt) continue;
      await tipRepository.save(tx, { mangaId, domain, kind: 'found', at: this.clock.nowIso(), hints: 0 });
    }
  }

  private async advise(reader: Reader, series: Series): Promise<WatchAdvice> {
    const tips = await tipRepository.ofSeries(reader, series.mangaId);
    const looks = tips.filter(({ kind }) => kind === 'hinted').map((hint) => nextLookAt(hint, series));
    // A list that has not told of a series' release may never match it.
    const hasUntold = looks.length < tips.length;
    return {
      isWatched: !hasUntold && (await this.isCovered(reader, series)),
      scanBy: looks.length > 0 ? toIso(Math.min(...looks)) : null,
    };
  }

  /** Every source's watch must have been healthy since before the last scan, or a release could lie in between. */
  private async isCovered(reader: Reader, series: Series): Promise<boolean> {
    const domains = distinct([series.sourceDomain, ...series.fallbackUrls.map(domainOf)]);
    const watches = await watchRepository.healthyAmong(reader, domains);
    const covering = watches.filter(({ unbrokenSince }) => (unbrokenSince ?? '') <= (series.lastScanAttemptAt ?? ''));
    return covering.length === domains.length;
  }
}

function nextLookAt({ at, hints }: Tip, series: Series): number {
  const lookedAt = Date.parse(series.lastScanAttemptAt ?? series.createdAt);
  const shortestMs = hints > MAX_IDLE_HINTS ? HOUR_MS : LAG.firstWaitMs;
  return lookedAt + Math.max(shortestMs, LAG.growth * (lookedAt - Date.parse(at)));
}
