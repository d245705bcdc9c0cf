import { Injectable } from '@nestjs/common';
import { Settings } from '../../config/settings.js';
import { Database } from '../../database/database.js';
import { sql } from '../../database/sql.js';
import type { LibrarySeries } from '../../library/library.js';
import type { SeriesDetails } from '../../sources/source.js';
import { candidateOf } from '../tasks/candidates.js';
import type { Task } from '../tasks/task.entity.js';
import type { Series } from './series.entity.js';

interface Row {
  manga_url: string | null;
  series_title: string | null;
  language: string | null;
  folder: string | null;
  details: string | null;
}

/** Describes a series to the library, whether or not it is registered. */
@Injectable()
export class LibraryViews {
  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
  ) {}

  forTask(task: Task): Promise<LibrarySeries> {
    return this.of({ mangaId: task.mangaId, mangaUrl: candidateOf(task).seriesUrl, seriesTitle: task.seriesTitle });
  }

  /** What is registered under the `mangaId` wins over what is given. */
  async of({
    mangaId,
    mangaUrl,
    seriesTitle,
  }: Pick<Series, 'mangaId' | 'mangaUrl' | 'seriesTitle'>): Promise<LibrarySeries> {
    const [row] = await this.database.read.rows<Row>(sql`
      SELECT s.manga_url, s.series_title, s.language, s.folder,
        (SELECT details FROM scan_reports WHERE manga_id = ${mangaId}) AS details
      FROM (SELECT 1) AS one LEFT JOIN manga_registry s ON s.manga_id = ${mangaId}`);
    return {
      mangaId,
      url: row?.manga_url ?? mangaUrl,
      title: row?.series_title ?? seriesTitle,
      language: row?.language ?? this.settings.defaultLanguage,
      folder: row?.folder ?? null,
      details: JSON.parse(row?.details ?? 'null') as SeriesDetails | null,
    };
  }
}
