import { Injectable, Logger } from '@nestjs/common';
import { inSteps } from '../common/in-steps.js';
import { distinct, groupBy, lowest } from '../common/lists.js';
import { ServiceError } from '../common/service-error.js';
import { messageOf, oneLine } from '../common/text/text.js';
import { Clock, toIso } from '../common/time/clock.js';
import { parentOf, withoutQueries } from '../common/urls.js';
import { Settings } from '../config/settings.js';
import { Database } from '../database/database.js';
import { DatabaseOutageError } from '../database/engine.js';
import type { Transaction } from '../database/transaction.js';
import type { Limits } from '../limits/domain-limits.js';
import { ServiceWatch } from '../limits/service-watch.js';
import { FeedReader } from '../sources/feeds/feed-reader.js';
import { Sources } from '../sources/sources.js';
import type { Update, UpdatesPage } from '../sources/updates.js';
import { type SeriesAddress, SyncService } from '../sync/index.js';
import { catchUp, type Cursor, type News } from './catch-up.js';
import { SeriesFinder } from './series-finder.js';
import { Tips } from './tips.js';
import { afterAnotherGap, afterBadRead, afterGoodRead, hasHadGap } from './watch-health.js';
import type { Watch } from './watch.entities.js';
import { tipRepository, watchRepository, watchScope } from './watch.repository.js';
import { Watches } from './watches.js';

/** A scan may find a release just before the list shows it. It is a miss once so many intervals have passed. */
const INTERVALS_OF_GRACE = 2;
const MANY_SERIES = 10;
const NOWHERE_TO_LOOK = 'Its source knows no list of updates. Give it the address of a feed or sitemap.';

type Outcome = { news: News | null; named: string[] } | { error: string };

/** Makes one read of a domain's updates, and asks for the scans that they call for. */
@Injectable()
export class WatchReader {
  private readonly logger = new Logger('Watch');

  constructor(
    private readonly database: Database,
    private readonly watches: Watches,
    private readonly tips: Tips,
    private readonly sync: SyncService,
    private readonly sources: Sources,
    private readonly feeds: FeedReader,
    private readonly serviceWatch: ServiceWatch,
    private readonly clock: Clock,
    private readonly settings: Settings,
  ) {}

  async read(watch: Watch, limits: Limits, signal: AbortSignal): Promise<void> {
    const { domain } = watch;
    const startedAt = this.clock.nowIso();
    // The try is stored before the request, so that neither a crash nor a new leader makes it again at once.
    await this.change(watch, (stored) => ({ ...stored, triedAt: this.clock.now() }));
    const addresses = await this.sync.series.addressesOn(this.database.read, domain);
    if (!addresses.some(({ isFollowed }) => isFollowed)) return;
    const listKey = watch.url ?? limits.source;
    const cursor = await watchRepository.cursorOf(this.database.read, domain, listKey);
    const outcome = await this.ask(watch, limits, addresses, cursor, signal);
    if (signal.aborted) return;
    if ('error' in outcome) return this.change(watch, (stored) => afterBadRead(stored, withoutQueries(outcome.error)));
    const { news, named } = outcome;
    if (!news) {
      if (watch.mode === 'on') await this.change(watch, (stored) => afterBadRead(stored, NOWHERE_TO_LOOK));
      return;
    }
    // The cursor was of another list, since the domain has been given another source.
    const hasLostPlace = news.hasGap || (!cursor && watch.unbrokenSince !== null);
    // Some sitemaps date every page anew at each request, which says no more than a gap does.
    const hasGap = hasLostPlace || (watch.url !== null && named.length > Math.max(addresses.length / 2, MANY_SERIES));
    const isAnotherGap = hasGap && hasHadGap(watch, this.clock.now());
    // The scans are asked for before the cursor moves, so that a crash can only repeat them.
    if (!isAnotherGap || (news.hasGap && !watch.isFailing)) {
      await this.sync.withEachSeries(named, (tx, series) => this.tips.noteHint(tx, series, domain));
    }
    // A watch that is not healthy has spared no scan.
    if (hasGap && !isAnotherGap && watch.unbrokenSince !== null) {
      await this.scanAllBut(new Set(named), domain, addresses);
    }
    await this.change(watch, async (stored, tx) => {
      await watchRepository.saveCursor(tx, cursor, { domain, listKey, ...news.cursor });
      // What fell into a gap was not missed.
      if (hasGap) await tipRepository.forgetFound(tx, domain);
      const graceMs = INTERVALS_OF_GRACE * this.watches.intervalOf(watch);
      const misses = await tipRepository.markMissed(tx, domain, toIso(Date.parse(startedAt) - graceMs));
      if (isAnotherGap) return afterAnotherGap(stored, startedAt);
      return afterGoodRead(stored, { startedAt, isFirst: !cursor, hasGap, hits: named.length, misses });
    });
  }

  private async ask(
    watch: Watch,
    limits: Limits,
    addresses: readonly SeriesAddress[],
    cursor: Cursor | null,
    signal: AbortSignal,
  ): Promise<Outcome> {
    const request = {
      seriesUrl: typicalOf(addresses),
      choice: limits.source,
      languages: distinct(addresses.map((address) => this.languageOf(address))),
      state: cursor?.state ?? undefined,
      signal,
    };
    const read = async (page?: string): Promise<UpdatesPage | null> =>
      watch.url
        ? this.feeds.read(watch.url, { ...request, page })
        : this.sources.for(limits).readUpdates({ ...request, page });
    try {
      const news = await catchUp(read, cursor);
      return { news, named: await this.namedBy(news?.updates ?? [], addresses) };
    } catch (error) {
      if (error instanceof DatabaseOutageError) throw error;
      // A broken list is no outage of the site, but a request to slow down holds for all of it.
      if (error instanceof ServiceError && error.failure.fault === 'throttled') {
        await this.serviceWatch.noteFailure(error.failure, { subject: `watch:${watch.domain}`, probing: [] });
      }
      return { error: oneLine(messageOf(error), 500) };
    }
  }

  /** Gives the `manga_id`s of the series that the updates name. */
  private async namedBy(updates: readonly Update[], addresses: readonly SeriesAddress[]): Promise<string[]> {
    const finder = new SeriesFinder(updates.length > 0 ? addresses : []);
    const named = new Set<string>();
    await inSteps(updates, ({ language, ...update }) => {
      for (const address of finder.find(update)) {
        if (!language || language === this.languageOf(address)) named.add(address.mangaId);
      }
    });
    return [...named];
  }

  private async scanAllBut(
    named: ReadonlySet<string>,
    domain: string,
    addresses: readonly SeriesAddress[],
  ): Promise<void> {
    this.logger.warn(`The updates of ${domain} do not go back to the last read, so all its series are scanned.`, {
      domain,
    });
    const others = distinct(addresses.flatMap(({ mangaId, isFollowed }) => (isFollowed ? [mangaId] : []))).filter(
      (mangaId) => !named.has(mangaId),
    );
    await this.sync.withEachSeries(others, (tx, series) => this.sync.scanSeries(tx, series, 'due'));
  }

  /** Does nothing if the operator has changed the watch meanwhile. */
  private change(
    { domain, mode, url }: Watch,
    change: (stored: Watch, tx: Transaction) => Watch | Promise<Watch>,
  ): Promise<void> {
    return this.database.write(async (tx) => {
      const stored = await watchRepository.of(tx, domain);
      if (stored.mode !== mode || stored.url !== url) return;
      const { isFailing, error } = await watchRepository.save(tx, await change(stored, tx));
      if (isFailing === stored.isFailing) return;
      tx.afterCommit(() => {
        const failing = `The watch of ${domain} is failing, so timed scans take over. ${error ?? ''}`;
        if (isFailing) this.logger.warn(failing, { domain });
        else this.logger.log(`The watch of ${domain} is healthy again.`, { domain });
      });
    }, watchScope(domain));
  }

  private languageOf({ language }: SeriesAddress): string {
    return language ?? this.settings.defaultLanguage;
  }
}

/** A series' URL in the folder that most are in, since a series may have been registered under an old path. */
function typicalOf(addresses: readonly SeriesAddress[]): string {
  const folders = groupBy(addresses, ({ url }) => parentOf(url));
  return lowest(folders.values(), ({ length }) => [-length])?.[0].url ?? '';
}
