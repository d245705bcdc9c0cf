import { Injectable } from '@nestjs/common';
import type { PageQuery } from '../api/paging.js';
import { ascending, distinct, groupBy } from '../common/lists.js';
import { Database } from '../database/database.js';
import { isWholeVolume } from '../library/folder/book-contents.js';
import type { Book } from '../library/folder/folder.entities.js';
import { SeriesFolders } from '../library/folder/series-folders.js';
import { type ChapterRecord, leftOutBy, type Series, SyncService, type Task, toTaskView } from '../sync/index.js';
import type { ChapterPage, ChapterStatus, ChapterView } from './dto/chapter-views.js';
import type { SeriesQuery } from './dto/series-input.js';
import { type SeriesDetail, type SeriesPage, type SeriesView, toSeriesView } from './dto/series-views.js';
import { LibraryFiles } from './library-files.js';

const SORTED_BY = {
  series_title: 'titleKey',
  last_synced_at: 'lastSyncedAt',
  priority: 'priority',
  created_at: 'createdAt',
} as const;

@Injectable()
export class SeriesQueries {
  constructor(
    private readonly database: Database,
    private readonly folders: SeriesFolders,
    private readonly files: LibraryFiles,
    private readonly sync: SyncService,
  ) {}

  async list(query: SeriesQuery): Promise<SeriesPage> {
    const { status, source_domain: domain, title, sort, order = sort === 'series_title' ? 'asc' : 'desc' } = query;
    const filter = {
      status,
      sourceDomain: domain,
      title,
      tag: query.tag,
      autoSyncEnabled: query.auto_sync_enabled && query.auto_sync_enabled === 'true',
      needsAttention: query.needs_attention && query.needs_attention === 'true',
    };
    const direction = order === 'asc' ? 'ASC' : 'DESC';
    const neverIsOldest = order === 'asc' ? 'ASC NULLS FIRST' : 'DESC NULLS LAST';
    const orderBy = [
      `${SORTED_BY[sort]} ${sort === 'last_synced_at' ? neverIsOldest : direction}`,
      `id ${direction}`,
    ] as const;
    const { read } = this.database;
    const found = await this.sync.series.list(read, filter, { orderBy, ...query.slice });
    const manga = found.map(await this.viewerOf(found));
    return { manga, ...query.describe(await this.sync.series.count(read, filter)) };
  }

  async detail(id: string): Promise<SeriesDetail> {
    const { read } = this.database;
    const series = await this.sync.series.get(read, id);
    const report = await this.sync.series.reportOf(read, series.mangaId);
    const toView = await this.viewerOf([series]);
    return {
      ...toView(series),
      failed_tasks: (await this.sync.tasks.failedOf(read, series)).map(toTaskView),
      notices: [...(await this.files.damageNotices(series.mangaId)), ...(report?.notices ?? [])],
      description: report?.details?.description ?? null,
      authors: report?.details?.authors ?? [],
      library_folder: (await this.folders.assignedTo(series.mangaId))?.path ?? null,
    };
  }

  /** Reads what the views of these series need, once for them all. */
  private async viewerOf(shown: readonly Series[]): Promise<(series: Series) => SeriesView> {
    const mangaIds = shown.map(({ mangaId }) => mangaId);
    const reasons = await this.sync.reasonsToWait(mangaIds);
    const [damage, sizes] = [await this.files.damageCounts(), await this.files.sizes(mangaIds)];
    return (series) =>
      toSeriesView(series, reasons.get(series.mangaId), damage.get(series.mangaId), sizes.get(series.mangaId));
  }

  async chapterPage(id: string, query: PageQuery): Promise<ChapterPage> {
    const chapters = await this.chapters(id);
    return { chapters: query.cut(chapters), ...query.describe(chapters.length) };
  }

  /** Lowest number first. */
  async chapters(id: string): Promise<ChapterView[]> {
    const { read } = this.database;
    const series = await this.sync.series.get(read, id);
    const records = new Map(
      (await this.sync.chapters.ofSeries(read, series.mangaId)).map((record) => [record.number, record]),
    );
    const tasks = new Map(
      (await this.sync.tasks.unfinished(read, series.mangaId)).map((task) => [task.chapterNumber, task]),
    );
    const isLeftOut = leftOutBy(series);
    const books = await this.files.lastSeen(series.mangaId);
    const copies = books && groupBy(books, ({ chapterNumber }) => chapterNumber);
    const volumes = groupBy(books?.filter(isWholeVolume) ?? [], ({ name }) => name);
    return ascending(distinct([...records.keys(), ...tasks.keys()])).map((number) => {
      const [record, task] = [records.get(number), tasks.get(number)];
      const files = copies && (copies.get(number) ?? volumes.get(record?.libraryId ?? '') ?? []);
      const status = statusOf(record, task, isLeftOut(number), files);
      return {
        chapter_number: number,
        title: record?.title ?? null,
        status,
        chapter_url: task?.chapterUrl ?? record?.publishedUrl ?? record?.listedUrl ?? null,
        released_at: record?.releasedAt ?? null,
        published_at: record?.publishedAt ?? null,
        library_id: files?.at(-1)?.name ?? record?.libraryId ?? null,
        error: task?.error ?? (status === 'damaged' ? files?.[0]?.damage : null) ?? null,
        groups: record?.groups ?? record?.candidates[0]?.groups ?? [],
        page_count: record?.pageCount ?? Object.values(record?.shortEntries ?? {})[0] ?? null,
        size_bytes: copies?.get(number)?.[0].sizeBytes ?? null,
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
  if (record?.withheld) return record.withheld;
  return record?.candidates.length ? 'missing' : 'unavailable';
}
