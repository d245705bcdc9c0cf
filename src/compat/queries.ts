import type { Reader } from '../database/reader.js';
import type { ChapterRecord } from '../sync/store/chapter-record.entity.js';
import { chapterQueries } from '../sync/store/chapter.repository.js';
import type { Series } from '../sync/store/series.entity.js';
import { seriesQueries } from '../sync/store/series.repository.js';

// Functions that 0.1.1 exported, for modules that were written against it. `SyncService` has these queries.
export const findSeries = seriesQueries.find;
export const findReport = seriesQueries.reportOf;
export const getSeries = (reader: Reader, id: string): Promise<Series> => seriesQueries.get(reader, id);
export const recordsOf = chapterQueries.ofSeries;
export const recordOf = (reader: Reader, mangaId: string, chapterNumber: number): Promise<ChapterRecord | null> =>
  chapterQueries.find(reader, { mangaId, chapterNumber });
