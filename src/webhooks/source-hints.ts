import { BadRequestException, ConflictException, Injectable, NotFoundException } from '@nestjs/common';
import { Database } from '../database/database.js';
import { WriteScope } from '../database/write-scope.js';
import { SyncService } from '../sync/index.js';
import type { SourceHint } from './inbound.dto.js';

@Injectable()
export class SourceHints {
  constructor(
    private readonly database: Database,
    private readonly sync: SyncService,
  ) {}

  /** A URL may be registered in several languages, and each of them is scanned. */
  async scanNow({ manga_id: mangaId, manga_url: url }: SourceHint): Promise<void> {
    if (!mangaId && !url) throw new BadRequestException('manga_url or manga_id must be given.');
    const { read } = this.database;
    const found = mangaId
      ? [await this.sync.series.get(read, mangaId)]
      : await this.sync.identity.atUrl(read, url ?? '');
    if (found.length === 0) throw new NotFoundException('Manga not found');
    if (found.every(({ blocked }) => blocked)) throw new ConflictException('Manga is blocked.');
    const mangaIds = found.map((series) => series.mangaId);
    await this.database.write(
      async (tx) => {
        for (const series of await this.sync.series.byMangaIds(tx, mangaIds)) {
          await this.sync.scanSeries(tx, series, 'single');
        }
      },
      WriteScope.series(...mangaIds),
    );
  }
}
