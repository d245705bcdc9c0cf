import { setImmediate } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { NotFoundException } from '@nestjs/common';
import { searchKey } from '../../common/text/text.js';
import { domainOf } from '../../common/urls.js';
import type { Reader } from '../../database/reader.js';
import { contains, sql, type Sql } from '../../database/sql.js';
import type { Transaction } from '../../database/transaction.js';
import { above, atMost, type FindOptions, not, type Slice, type Where } from '../../database/where.js';
import { WriteScope } from '../../database/write-scope.js';
import type { ChapterIdentity } from '../../model/chapter.js';
import type { Pruning } from '../../runtime/pruning.js';
import { Changes } from './changes.js';
import { ScanReport, Series, type SeriesStatus, tagKey } from './series.entity.js';

/** A view for those who keep rows of their own about series. */
export const SERIES_FACTS = sql`(
  SELECT id, manga_id, series_title, source_domain, auto_sync_enabled, blocked, check_mode, publication_status, created_at
  FROM manga_registry)`;

export interface SeriesFilter {
  status?: SeriesStatus;
  sourceDomain?: string;
  needsAttention?: boolean;
  lacksChapters?: boolean;
  autoSyncEnabled?: boolean;
  blocked?: boolean;
  /** A part of it, in any case, with or without accents. */
  title?: string;
  tag?: string;
}

/** What a library is told, in one read. The columns are null for a series that is not registered. */
export interface LibraryFacts {
  manga_url: string | null;
  series_title: string | null;
  language: string | null;
  folder: string | null;
  details: string | null;
}

/** A series as one domain has it: as its first source, or as a fallback. */
export interface SeriesAddress {
  mangaId: string;
  url: string;
  title: string;
  language: string | null;
  /** It is scanned unasked. */
  isFollowed: boolean;
}

/** Written into the statement, because only then can the partial index be used. */
const IS_NOT_IDLE = sql`status <> 'idle'`;
const IS_FOLLOWED = sql`auto_sync_enabled = TRUE AND blocked = FALSE`;

export const seriesQueries = {
  find: (reader: Reader, mangaId: string): Promise<Series | null> => reader.findOne(Series, { mangaId }),

  /** By the registry's id or the `manga_id`, as routes take it. */
  async get(reader: Reader, id: string): Promise<Series> {
    const series =
      (await reader.findOne(Series, { id })) ?? (await reader.findOne(Series, { mangaId: id.toLowerCase() }));
    if (!series) throw new NotFoundException('Manga not found');
    return series;
  },

  async *coverUrls(reader: Reader): AsyncIterable<string> {
    for (let last: string | undefined = ''; last !== undefined;) {
      const reports: ScanReport[] = await reader.find(
        ScanReport,
        { mangaId: above(last) },
        { orderBy: ['mangaId'], limit: 200 },
      );
      yield* reports.flatMap(({ details }) => details?.coverUrl ?? []);
      last = reports.at(-1)?.mangaId;
      await setImmediate();
    }
  },

  byMangaIds: (reader: Reader, mangaIds: readonly string[]): Promise<Series[]> =>
    reader.find(Series, { mangaId: mangaIds }),

  byIds: (reader: Reader, ids: readonly string[]): Promise<Series[]> => reader.find(Series, { id: ids }),

  withTitles: (reader: Reader, titles: readonly string[]): Promise<Series[]> =>
    reader.find(Series, { titleKey: titles.map(searchKey) }),

  atUrls: (reader: Reader, urls: readonly string[]): Promise<Series[]> => reader.find(Series, { mangaUrl: urls }),

  withUrlPart: (reader: Reader, sourceDomain: string, part: string): Promise<Series[]> =>
    reader.find(Series, [{ sourceDomain }, contains(sql`manga_url`, part)]),

  /** Those on the domain, and those whose fallbacks or overrides may be. */
  mentioning: (reader: Reader, domain: string): Promise<Series[]> =>
    reader.find(
      Series,
      sql`source_domain = ${domain} OR ${contains(sql`fallback_urls`, domain)} OR ${contains(sql`chapter_overrides`, domain)}`,
    ),

  async addressesOn(reader: Reader, domain: string): Promise<SeriesAddress[]> {
    const select = sql`SELECT manga_id, manga_url, fallback_urls, series_title, language, ${IS_FOLLOWED} AS is_followed FROM manga_registry`;
    const rows = await reader.rows<AddressRow>(sql`
    ${select} WHERE source_domain = ${domain}
    UNION ALL ${select} WHERE fallback_urls <> '[]' AND ${contains(sql`fallback_urls`, domain)} AND source_domain <> ${domain}`);
    return rows.flatMap(({ manga_id: mangaId, series_title: title, language, ...row }) =>
      [row.manga_url, ...(JSON.parse(row.fallback_urls) as string[])]
        .filter((url) => URL.canParse(url) && domainOf(url) === domain)
        .map((url) => ({ mangaId, url, title, language, isFollowed: Boolean(row.is_followed) })),
    );
  },

  /** The domains that are the first source of at least so many series. */
  async domainsWith(reader: Reader, seriesCount: number): Promise<string[]> {
    const rows = await reader.rows<{ domain: string }>(
      sql`SELECT source_domain AS domain FROM manga_registry GROUP BY source_domain HAVING COUNT(*) >= ${seriesCount}`,
    );
    return rows.map(({ domain }) => domain);
  },

  /** Each domain with the number of its series, and the address of one of them. */
  sites: (reader: Reader): Promise<{ domain: string; count: number; url: string }[]> =>
    reader.rows(sql`
    SELECT source_domain AS domain, COUNT(*) AS count, MIN(manga_url) AS url FROM manga_registry GROUP BY source_domain`),

  /** How many of the domain's series are scanned unasked at each interval. */
  intervalsOn: (reader: Reader, domain: string): Promise<{ minutes: number; count: number }[]> =>
    reader.rows(sql`
    SELECT check_interval_minutes AS minutes, COUNT(*) AS count FROM manga_registry
    WHERE source_domain = ${domain} AND ${IS_FOLLOWED} GROUP BY check_interval_minutes`),

  /** Ids are paged first, since an index has those, and whole rows would have to be read only to be passed over. */
  async list(reader: Reader, filter: SeriesFilter, options: FindOptions<Series>): Promise<Series[]> {
    const id = await reader.column(Series, 'id', matching(filter), options);
    return reader.find(Series, { id }, { orderBy: options.orderBy });
  },

  count: (reader: Reader, filter: SeriesFilter): Promise<number> => reader.count(Series, matching(filter)),

  mangaIdsOf: (reader: Reader, filter: SeriesFilter): Promise<string[]> =>
    reader.column(Series, 'mangaId', matching(filter), { orderBy: ['titleKey', 'id'] }),

  /** Each combination of tags that some series has. */
  async tagLists(reader: Reader): Promise<{ tags: string[]; count: number }[]> {
    const rows = await reader.rows<{ tags: string; count: number }>(
      sql`SELECT tags, COUNT(*) AS count FROM manga_registry WHERE tag_keys <> '' GROUP BY tags`,
    );
    return rows.map(({ tags, count }) => ({ tags: JSON.parse(tags) as string[], count }));
  },

  any: (reader: Reader): Promise<boolean> => reader.exists(Series),

  /** In the order of their registration. */
  after: (reader: Reader, last: Series | undefined, limit: number): Promise<Series[]> =>
    reader.find(Series, last ? sql`(created_at, id) > (${last.createdAt}, ${last.id})` : {}, {
      orderBy: ['createdAt', 'id'],
      limit,
    }),

  /** The longest overdue first. */
  due: (reader: Reader, now: string, limit: number, mangaIds?: readonly string[]): Promise<Series[]> =>
    reader.find(Series, { nextScanAt: atMost(now), mangaId: mangaIds }, { orderBy: ['nextScanAt'], limit }),

  /** Those that are scanned unasked, and whose next chapter is expected in this span. The soonest first. */
  async expected(reader: Reader, from: string, to: string, slice: Slice): Promise<{ series: Series[]; total: number }> {
    const where = [{ expectedAt: above(from) }, { expectedAt: atMost(to) }, IS_FOLLOWED];
    const series = await reader.find(Series, where, { orderBy: ['expectedAt', 'id'], ...slice });
    return { series, total: await reader.count(Series, where) };
  },

  oldestDueAt: (reader: Reader, now: string): Promise<string | null> =>
    reader.min(Series, 'nextScanAt', { nextScanAt: atMost(now) }),

  /** The `manga_id`s of those with a failed scan or chapter. */
  failing: (reader: Reader, sourceDomain?: string): Promise<string[]> =>
    reader.distinct(Series, 'mangaId', [sql`(sync_progress_failed > 0 OR status = 'error')`, { sourceDomain }]),

  namedFolders: (reader: Reader): Promise<{ mangaId: string; folder: string }[]> =>
    reader.rows(sql`SELECT manga_id AS "mangaId", folder FROM manga_registry WHERE folder IS NOT NULL`),

  sourceDomains: (reader: Reader): Promise<string[]> => reader.distinct(Series, 'sourceDomain'),

  async fallbackUrls(reader: Reader): Promise<string[]> {
    const lists = await reader.distinct(Series, 'fallbackUrls', sql`fallback_urls <> '[]'`);
    return lists.flatMap((list) => JSON.parse(list) as string[]);
  },

  /** A status that no series has may be left out. */
  async countByStatus(reader: Reader): Promise<Partial<Record<SeriesStatus, number>>> {
    const rows = await reader.rows<{ status: SeriesStatus; count: number }>(
      sql`SELECT status, COUNT(*) AS count FROM manga_registry WHERE ${IS_NOT_IDLE} GROUP BY status
UNION ALL SELECT 'idle', (SELECT COUNT(*) FROM manga_registry) - (SELECT COUNT(*) FROM manga_registry WHERE ${IS_NOT_IDLE})`,
    );
    return Object.fromEntries(rows.map(({ status, count }) => [status, count]));
  },

  /** Counted apart, so that each count has an index. A blocked series' failed scan is left out. */
  countByDomain: (reader: Reader): Promise<{ domain: string; series: number; failedScans: number }[]> =>
    reader.rows(sql`
    SELECT every_one.domain, every_one.count AS series, COALESCE(failed.count, 0) AS "failedScans"
    FROM (SELECT source_domain AS domain, COUNT(*) AS count FROM manga_registry GROUP BY source_domain) AS every_one
    LEFT JOIN (
      SELECT source_domain AS domain, COUNT(*) AS count FROM manga_registry
      WHERE needs_attention = TRUE AND scan_error IS NOT NULL GROUP BY source_domain) AS failed
    ON failed.domain = every_one.domain`),

  reportOf: (reader: Reader, mangaId: string): Promise<ScanReport | null> => reader.findOne(ScanReport, { mangaId }),

  async libraryFacts(reader: Reader, mangaId: string): Promise<LibraryFacts | undefined> {
    const [facts] = await reader.rows<LibraryFacts>(sql`
      SELECT s.manga_url, s.series_title, s.language, s.folder,
        (SELECT details FROM scan_reports WHERE manga_id = ${mangaId}) AS details
      FROM (SELECT 1) AS one LEFT JOIN manga_registry s ON s.manga_id = ${mangaId}`);
    return facts;
  },
};

export const seriesRepository = {
  ...seriesQueries,

  insert: (tx: Transaction, series: Series): Promise<Series> => tx.insert(Series, series),

  /** Its status is derived anew before the commit. */
  change(tx: Transaction, series: Series, changes: Partial<Series>): Promise<Series> {
    Changes.of(tx).noteSeries(series.mangaId);
    return tx.change(Series, series, withoutIdleWrites(series, changes));
  },

  /** For what is itself derived. */
  storeDerived: (tx: Transaction, series: Series, changes: Partial<Derived>): Promise<Series> =>
    tx.change<Series>(Series, series, withoutIdleWrites(series, changes)),

  noteScanAttempt: (tx: Transaction, mangaId: string, at: string): Promise<number> =>
    tx.changeWhere(Series, { mangaId }, { lastScanAttemptAt: at }),

  noteFailedChapter: (tx: Transaction, id: string): Promise<number> =>
    tx.changeWhere(Series, { id, round: 'clean' }, { round: 'failed' }),

  async countArrival(
    tx: Transaction,
    { mangaId, chapterNumber }: ChapterIdentity,
    { isOwn, isNew }: { isOwn: boolean; isNew: boolean },
  ): Promise<void> {
    await tx.run(sql`
      UPDATE manga_registry SET
        sync_progress_completed = sync_progress_completed + ${Number(isOwn)},
        backend_chapter_count = backend_chapter_count + ${Number(isNew)},
        backend_last_chapter = CASE WHEN backend_last_chapter > ${chapterNumber} THEN backend_last_chapter ELSE ${chapterNumber} END
      WHERE manga_id = ${mangaId}`);
  },

  async remove(tx: Transaction, series: Series): Promise<void> {
    await tx.remove(Series, series);
    await tx.removeWhere(ScanReport, { mangaId: series.mangaId });
  },

  saveReport: (tx: Transaction, report: ScanReport): Promise<ScanReport> => tx.upsert(ScanReport, report),

  forgetLibrary: (tx: Transaction): Promise<number> =>
    tx.changeWhere(Series, {}, { backendChapterCount: 0, backendLastChapter: null, lastFullScanAt: null }),

  /** After the clock was set back, a series whose last scan lies in the future has its next one too far ahead. */
  makeFutureOnesDue: (tx: Transaction, now: string): Promise<number> =>
    tx.changeWhere(Series, [{ nextScanAt: not(null) }, sql`(updated_at > ${now} OR last_scan_attempt_at > ${now})`], {
      nextScanAt: now,
    }),

  pruneWith(pruning: Pruning): void {
    pruning.addSeriesKeeper((mangaId) => sql`EXISTS (SELECT 1 FROM manga_registry WHERE manga_id = ${mangaId})`);
    // Any series may be registered meanwhile.
    pruning.addRows(ScanReport, () => pruning.isOfNoSeries(sql`scan_reports.manga_id`), WriteScope.everything);
  },
};

/** They have an index, which is rewritten whenever they are set, and only `change` and `storeDerived` write them. */
const INDEXED = [
  'mangaUrl',
  'sourceDomain',
  'mangaSlug',
  'titleKey',
  'priority',
  'fallbackUrls',
  'status',
  'needsAttention',
  'expectedAt',
] as const;

function withoutIdleWrites(series: Series, changes: Partial<Series>): Partial<Series> {
  const same = INDEXED.filter((name) => isDeepStrictEqual(changes[name], series[name]));
  return { ...changes, ...Object.fromEntries(same.map((name) => [name, undefined])) };
}

interface AddressRow {
  manga_id: string;
  manga_url: string;
  fallback_urls: string;
  series_title: string;
  language: string | null;
  is_followed: boolean | number;
}

type Derived = Pick<
  Series,
  | 'status'
  | 'round'
  | 'needsAttention'
  | 'syncProgressTotal'
  | 'syncProgressFailed'
  | 'consecutiveFailures'
  | 'lastError'
  | 'lastErrorAt'
  | 'lastSyncedAt'
  | 'nextScanAt'
  | 'updatedAt'
>;

/** Nearly all series are idle and need no attention. Leaving out the others lets an order's index do the work. */
function matching({ status, needsAttention, title, tag, ...rest }: SeriesFilter): Where<Series> {
  const allBut = (condition: Sql): Sql => sql`id NOT IN (SELECT id FROM manga_registry WHERE ${condition})`;
  return [
    rest,
    ...(status === 'idle' ? [allBut(IS_NOT_IDLE)] : status ? [IS_NOT_IDLE, { status }] : []),
    needsAttention === false ? allBut(sql`needs_attention = TRUE`) : { needsAttention },
    title ? contains(sql`title_key`, searchKey(title)) : {},
    tag ? contains(sql`tag_keys`, tagKey(tag)) : {},
  ];
}
