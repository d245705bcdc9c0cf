import { readFile } from 'node:fs/promises';
import { BadGatewayException, Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import pLimit from 'p-limit';
import { messageOf } from '../common/text/text.js';
import { MINUTE_MS } from '../common/time/clock.js';
import { domainOf } from '../common/urls.js';
import { Database } from '../database/database.js';
import { Admission } from '../limits/admission.js';
import { DomainLimits } from '../limits/domain-limits.js';
import { ServiceWatch } from '../limits/service-watch.js';
import type { ChapterIdentity } from '../model/chapter.js';
import type { HeldEntry } from '../model/review.js';
import { RemoteArchives } from '../sources/remote-archives.js';
import type { LocalArchive } from '../sources/source.js';
import { Sources } from '../sources/sources.js';
import { Spool } from '../sources/spool.js';
import { SyncService } from '../sync/index.js';
import type { PageSet } from './page-set.js';

const CHAPTERS_KEPT = 5;
const KEPT_MS = 10 * MINUTE_MS;
const TIME_LIMIT_MS = 5 * MINUTE_MS;

/** The pages of a chapter that a review holds. It is fetched once, and kept in the spool while someone reads it. */
@Injectable()
export class SourcePages implements OnApplicationShutdown {
  private readonly fetched = new LRUCache<string, Promise<LocalArchive>>({
    max: CHAPTERS_KEPT,
    ttl: KEPT_MS,
    ttlAutopurge: true,
    dispose: (archive) => void archive.then(({ token }) => this.spool.remove(token)).catch(() => undefined),
  });
  private readonly stopping = new AbortController();
  /** A page of reviews must not send a source all its chapters at once. */
  private readonly oneAtATime = pLimit(1);

  constructor(
    private readonly database: Database,
    private readonly sync: SyncService,
    private readonly sources: Sources,
    private readonly limits: DomainLimits,
    private readonly admission: Admission,
    private readonly watch: ServiceWatch,
    private readonly spool: Spool,
    private readonly remoteArchives: RemoteArchives,
  ) {}

  onApplicationShutdown(): void {
    this.stopping.abort();
    this.fetched.clear();
  }

  /** Null if no open review holds the chapter. Only what a review names is ever fetched. */
  async of(chapter: ChapterIdentity): Promise<PageSet | null> {
    for (const { entries, seriesTitle } of await this.sync.reviews.list(this.database.read, chapter.mangaId)) {
      const entry = entries.find(({ number }) => number === chapter.chapterNumber);
      if (!entry) continue;
      const archive = this.fetched.get(entry.url) ?? this.oneAtATime(() => this.fetch(chapter, entry, seriesTitle));
      if (!this.fetched.has(entry.url)) this.fetched.set(entry.url, archive);
      const { token } = await archive.catch((error: unknown) => {
        this.fetched.delete(entry.url);
        throw new BadGatewayException(`The pages could not be fetched. ${messageOf(error)}`);
      });
      const pages = await this.spool.pagesOf(token);
      return { count: pages.length, read: (index) => readFile(pages[index]?.path ?? '') };
    }
    return null;
  }

  private async fetch(
    chapter: ChapterIdentity,
    { url, seriesUrl }: HeldEntry,
    seriesTitle: string,
  ): Promise<LocalArchive> {
    const limits = await this.limits.of(this.database.read, domainOf(seriesUrl));
    const services = this.sources.servicesFor(limits, 'chapter');
    const verdict = await this.admission.verdictOn(this.database.read, { work: 'chapter', services, limits });
    if (!verdict.isAdmitted) throw new Error(verdict.reasons.join(' '));

    const signal = AbortSignal.any([this.stopping.signal, AbortSignal.timeout(TIME_LIMIT_MS)]);
    await this.limits.awaitTurn(limits, signal);
    const request = { ...chapter, seriesTitle, seriesUrl, chapterUrl: url, choice: limits.source, signal };
    const archive = await this.watch.call(services, { subject: chapter.mangaId, probing: [] }, () =>
      this.sources.for(limits).fetch(request),
    );
    return 'url' in archive ? this.remoteArchives.unpack(archive, signal) : archive;
  }
}
