import { Injectable, NotFoundException } from '@nestjs/common';
import { DAY_MS } from '../common/time/clock.js';
import { Database } from '../database/database.js';
import type { Entry } from '../history/history.entities.js';
import { type EntryFilter, historyRepository } from '../history/history.repository.js';
import { SyncService } from '../sync/index.js';
import type { ActivityPage, ActivityQuery, CountQuery, EntryDetail, EntryView } from './activity.dto.js';

/** Counting all would make every page as slow as the history is long. */
const COUNTED_AHEAD = 1000;
const PARTS_SHOWN = 100;

@Injectable()
export class ActivityQueries {
  constructor(
    private readonly database: Database,
    private readonly sync: SyncService,
  ) {}

  async list(query: ActivityQuery): Promise<ActivityPage> {
    const { read } = this.database;
    const filter = await this.filterOf(query);
    const entries = await historyRepository.newestFirst(read, filter, query.slice);
    const shown = query.page * query.page_size;
    const count = await historyRepository.countUpTo(read, filter, shown + COUNTED_AHEAD + 1);
    return {
      activity: entries.map(toEntryView),
      ...query.describe(Math.min(count, shown + COUNTED_AHEAD)),
      is_total_capped: count > shown + COUNTED_AHEAD,
      next: count > shown ? (entries.at(-1)?.id ?? null) : null,
    };
  }

  async count(query: CountQuery): Promise<number> {
    return historyRepository.count(this.database.read, await this.filterOf(query));
  }

  async detail(id: string): Promise<EntryDetail> {
    const entry = await this.get(id);
    const parts = await historyRepository.newestFirst(this.database.read, { bulkId: id }, { limit: PARTS_SHOWN });
    return { ...toEntryView(entry), parts: parts.map(toEntryView) };
  }

  async get(id: string): Promise<Entry> {
    const entry = await historyRepository.byId(this.database.read, id);
    if (!entry) throw new NotFoundException('Entry not found. The history is kept for HISTORY_DAYS.');
    return entry;
  }

  private async filterOf({
    manga_id: id,
    type,
    actor,
    since,
    until,
    bulk_id,
    before,
  }: Partial<ActivityQuery>): Promise<EntryFilter> {
    const [registered] = id ? await this.sync.series.byIds(this.database.read, [id]) : [];
    return {
      mangaId: registered?.mangaId ?? id,
      type,
      actor,
      bulkId: bulk_id,
      beforeId: before,
      sinceMs: since ? Date.parse(since) : undefined,
      untilMs: until ? Date.parse(until) + (until.includes('T') ? 0 : DAY_MS - 1) : undefined,
    };
  }
}

function toEntryView(entry: Entry): EntryView {
  const { partCount } = entry;
  return {
    id: entry.id,
    at: entry.at,
    type: entry.type,
    actor: entry.actor,
    manga_id: entry.mangaId,
    series_title: entry.seriesTitle,
    chapter_number: entry.chapterNumber,
    message: partCount > 0 ? entry.message.replace('{count}', `${partCount}`) : entry.message,
    data: entry.data,
    part_count: partCount,
    bulk_id: entry.bulkId || null,
    can_undo: entry.canUndo,
    undone_at: entry.undoneAt,
  };
}
