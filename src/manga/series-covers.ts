import { Injectable, NotFoundException } from '@nestjs/common';
import { Database } from '../database/database.js';
import { type Cover, Covers } from '../sources/covers.js';
import { getSeries } from '../sync/series/find-series.js';
import { LibraryViews } from '../sync/series/library-views.js';

/** Serves only the cover that a scan found, so that a caller cannot have any other URL fetched. */
@Injectable()
export class SeriesCovers {
  constructor(
    private readonly database: Database,
    private readonly views: LibraryViews,
    private readonly covers: Covers,
  ) {}

  async get(id: string): Promise<Cover> {
    const series = await getSeries(this.database.read, id);
    const { url, details } = await this.views.of(series);
    const cover = details?.coverUrl && !series.blocked ? await this.covers.get(url, details.coverUrl) : null;
    if (!cover) throw new NotFoundException('The series has no cover.');
    return cover;
  }
}
