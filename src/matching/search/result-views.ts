import { Injectable, NotFoundException } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { domainOf } from '../../common/urls.js';
import { Database } from '../../database/database.js';
import { type Cover, Covers } from '../../sources/covers.js';
import type { FoundSeries } from '../../sources/search.js';
import { SyncService } from '../../sync/index.js';
import type { SearchResult } from './search.dto.js';

const MAX_REMEMBERED_COVERS = 10_000;

/** Shows found series. It serves only the covers that it has shown, so that a caller cannot have any other URL fetched. */
@Injectable()
export class ResultViews {
  private readonly seriesUrlsByCover = new LRUCache<string, string>({ max: MAX_REMEMBERED_COVERS });

  constructor(
    private readonly database: Database,
    private readonly covers: Covers,
    private readonly sync: SyncService,
  ) {}

  async of(found: readonly FoundSeries[]): Promise<SearchResult[]> {
    const views: SearchResult[] = [];
    for (const { url, title, coverUrl = null, latestChapter = null, year = null, lacksLanguage = false } of found) {
      if (coverUrl) this.seriesUrlsByCover.set(coverUrl, url);
      const [registered] = await this.sync.identity.atUrl(this.database.read, url);
      views.push({
        manga_url: url,
        series_title: title,
        source_domain: domainOf(url),
        cover_url: coverUrl,
        latest_chapter: latestChapter,
        year,
        lacks_language: lacksLanguage,
        registered_id: registered?.id ?? null,
      });
    }
    return views;
  }

  async cover(coverUrl: string, signal: AbortSignal): Promise<Cover> {
    const seriesUrl = this.seriesUrlsByCover.get(coverUrl);
    const cover = seriesUrl && (await this.covers.get(seriesUrl, coverUrl, signal));
    if (!cover) throw new NotFoundException('No recent result has this cover, or it cannot be had.');
    return cover;
  }
}
