import { Injectable, NotFoundException } from '@nestjs/common';
import { Database } from '../database/database.js';
import { type Cover, Covers } from '../sources/covers.js';
import { SyncService } from '../sync/index.js';

/** Serves only the cover that a scan found, so that a caller cannot have any other URL fetched. */
@Injectable()
export class SeriesCovers {
  constructor(
    private readonly database: Database,
    private readonly covers: Covers,
    private readonly sync: SyncService,
  ) {}

  async get(id: string): Promise<Cover> {
    const series = await this.sync.series.get(this.database.read, id);
    const { url, details } = await this.sync.librarySeriesOf(series);
    const cover = details?.coverUrl && !series.blocked ? await this.covers.get(url, details.coverUrl) : null;
    if (!cover) throw new NotFoundException('The series has no cover.');
    return cover;
  }
}
