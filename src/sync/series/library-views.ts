import { Injectable } from '@nestjs/common';
import { Settings } from '../../config/settings.js';
import { Database } from '../../database/database.js';
import type { LibrarySeries } from '../../library/library.js';
import type { SeriesDetails } from '../../sources/source.js';
import type { Series } from '../store/series.entity.js';
import { seriesRepository } from '../store/series.repository.js';
import type { Task } from '../store/task.entity.js';
import { candidateOf } from '../tasks/candidates.js';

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
    const row = await seriesRepository.libraryFacts(this.database.read, mangaId);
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
