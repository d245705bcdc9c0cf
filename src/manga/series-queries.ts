import { Injectable } from '@nestjs/common';
import type { PageQuery } from '../common/api/paging.js';
import { ascending, distinct, groupBy } from '../common/lists.js';
import { foldCase } from '../common/text/text.js';
import { Database } from '../database/database.js';
import { allOf, contains, sql } from '../database/sql.js';
import type { Book } from '../library/folder/folder.entities.js';
import { SeriesFolders } from '../library/folder/series-folders.js';
import type { ChapterRecord } from '../sync/chapters/chapter-record.entity.js';
import { recordsOf } from '../sync/chapters/chapter-records.js';
import { leftOutBy } from '../sync/plan/chapter-rules.js';
import { toTaskView } from '../sync/progress.dto.js';
import { findReport, getSeries } from '../sync/series/find-series.js';
import { SeriesTasks } from '../sync/series/series-tasks.js';
import { Series } from '../sync/series/series.entity.js';
import { WaitingReasons } from '../sync/series/waiting-reasons.js';
import type { Task } from '../sync/tasks/task.entity.js';
import { Tasks } from '../sync/tasks/tasks.js';
import type { ChapterPage, ChapterStatus, ChapterView } from './dto/chapter-views.js';
import type { SeriesQuery } from './dto/series-input.js';
import { type SeriesDetail, type SeriesPage, toSeriesView } from './dto/series-views.js';
import { LibraryFiles } from './library-files.js';

const SORT_COLUMNS = {
  series_title: sql`title_key`,
  last_synced_at: sql`last_synced_at`,
  priority: sql`priority`,
  created_at: sql`created_at`,
};

@Injectable()
export class SeriesQueries {
  constructor(
    private readonly database: Database,
    private readonly tasks: Tasks,
    private readonly seriesTasks: SeriesTasks,
    private readonly waitingReasons: WaitingReasons,
    private readonly folders: SeriesFolders,
    private readonly files: LibraryFiles,
  ) {}

  async list(query: SeriesQuery): Promise<SeriesPage> {
    const { status, source_domain: domain, title, sort, order = sort === 'series_title' ? 'asc' : 'desc' } = query;
    const where = allOf(
      status && sql`status = ${status}`,
      domain && sql`source_domain = ${domain}`,
      title && contains(sql`title_key`, foldCase(title)),
    );
    const direction = order === 'asc' ? sql`ASC` : sql`DESC`;
    const neverIsOldest = order === 'asc' ? sql`NULLS FIRST` : sql`NULLS LAST`;
    const orderBy = sql`${SORT_COLUMNS[sort]} ${direction} ${sort === 'last_synced_at' ? neverIsOldest : sql``}, id ${direction}`;
    const { read } = this.database;
    const found = await read.find(Series, sql`${where} ORDER BY ${orderBy} ${query.limit}`);
    const reasons = await this.waitingReasons.of(found.map(({ mangaId }) => mangaId));
    const damage = await this.files.damageCounts();
    const manga = found.map((series) => toSeriesView(series, reasons.get(series.mangaId), damage.get(series.mangaId)));
    return { manga, ...query.describe(await read.count(Series, where)) };
  }

  async detail(id: string): Promise<SeriesDetail> {
    const { read } = this.database;
    const series = await getSeries(read, id);
    const report = await findReport(read, series.mangaId);
    const reasons = await this.waitingReasons.of([series.mangaId]);
    return {
      ...toSeriesView(series, reasons.get(series.mangaId), (await this.files.damageCounts()).get(series.mangaId)),
      failed_tasks: (await this.seriesTasks.failed(read, series)).map(toTaskView),
      notices: [...(await this.files.damageNotices(series.mangaId)), ...(report?.notices ?? [])],
      description: report?.details?.description ?? null,
      authors: report?.details?.authors ?? [],
      library_folder: (await this.folders.claimOf(series.mangaId))?.path ?? null,
    };
  }

  async chapterPage(id: string, query: PageQuery): Promise<ChapterPage> {
    const chapters = await this.chapters(id);
    return { chapters: query.cut(chapters), ...query.describe(chapters.length) };
  }

  /** Lowest number first. */
  async chapters(id: string): Promise<ChapterView[]> {
    const { read } = this.database;
    const series = await getSeries(read, id);
    const records = new Map((await recordsOf(read, series.mangaId)).map((record) => [record.number, record]));
    const tasks = new Map(
      (await this.tasks.unfinished(read, series.mangaId)).map((task) => [task.chapterNumber, task]),
    );
    const isLeftOut = leftOutBy(series);
    const books = await this.files.lastSeen(series.mangaId);
    const copies = books && groupBy(books, ({ chapterNumber }) => chapterNumber);
    return ascending(distinct([...records.keys(), ...tasks.keys()])).map((number) => {
      const [record, task] = [records.get(number), tasks.get(number)];
      const files = copies && (copies.get(number) ?? []);
      const status = statusOf(record, task, isLeftOut(number), files);
      return {
        chapter_number: number,
        title: record?.title ?? null,
        status,
        chapter_url: task?.chapterUrl ?? record?.publishedUrl ?? record?.listedUrl ?? null,
        released_at: record?.releasedAt ?? null,
        published_at: record?.publishedAt ?? null,
        library_id: record?.libraryId ?? null,
        error: task?.error ?? (status === 'damaged' ? files?.[0]?.damage : null) ?? null,
      };
    });
  }
}

/** `files` is null for a library that has none here. They may be fresher than the record, which only scans and tasks write. */
function statusOf(
  record: ChapterRecord | undefined,
  task: Task | undefined,
  isLeftOut: boolean,
  files: Book[] | null,
): ChapterStatus {
  if (task) return task.status === 'failed' ? 'failed' : 'waiting';
  if (record?.inLibrary && files?.length !== 0) {
    return files?.every(({ damage }) => damage !== null) ? 'damaged' : 'present';
  }
  if (isLeftOut) return 'ignored';
  return record?.candidates.length ? 'missing' : 'unavailable';
}
