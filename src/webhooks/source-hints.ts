import { BadRequestException, ConflictException, Injectable, NotFoundException } from '@nestjs/common';
import { Database } from '../database/database.js';
import { getSeries } from '../sync/series/find-series.js';
import { SeriesIdentity } from '../sync/series/series-identity.js';
import { SeriesScans } from '../sync/series/series-scans.js';
import type { SourceHint } from './inbound.dto.js';

@Injectable()
export class SourceHints {
  constructor(
    private readonly database: Database,
    private readonly identity: SeriesIdentity,
    private readonly seriesScans: SeriesScans,
  ) {}

  /** A URL may be registered in several languages, and each of them is scanned. */
  async scanNow({ manga_id: mangaId, manga_url: url }: SourceHint): Promise<void> {
    if (!mangaId && !url) throw new BadRequestException('manga_url or manga_id must be given.');
    await this.database.write(async (tx) => {
      const found = mangaId ? [await getSeries(tx, mangaId)] : await this.identity.atUrl(tx, url ?? '');
      if (found.length === 0) throw new NotFoundException('Manga not found');
      if (found.every(({ blocked }) => blocked)) throw new ConflictException('Manga is blocked.');
      for (const series of found) await this.seriesScans.request(tx, series, 'single');
    });
  }
}
