import { Injectable } from '@nestjs/common';
import { distinct } from '../common/lists.js';
import type { Reader } from '../database/reader.js';
import type { ProductEvent } from '../events/event.js';
import { SyncService, tagKey } from '../sync/index.js';
import type { ChosenSeries } from './subscription.dto.js';
import type { Subscription } from './subscription.entity.js';

/** Which series a subscription hears of: those that it names, and those with one of its tags. With neither, all. */
@Injectable()
export class SubscriptionFilter {
  constructor(private readonly sync: SyncService) {}

  /** An event of no series passes, since an outage delays the chosen series too. */
  async passes(reader: Reader, { tags, mangaIds }: Subscription, { data }: ProductEvent): Promise<boolean> {
    if (!('manga_id' in data) || mangaIds.includes(data.manga_id)) return true;
    if (tags.length === 0) return mangaIds.length === 0;
    const series = await this.sync.series.find(reader, data.manga_id);
    return tags.some((tag) => series?.tagKeys.includes(tagKey(tag)));
  }

  /** As on every route, a series' id in the registry may stand for its `manga_id`. */
  async toMangaIds(reader: Reader, given: readonly string[]): Promise<string[]> {
    const ids = given.map((id) => id.toLowerCase());
    const known = await this.sync.series.byIds(reader, ids);
    return distinct(ids.map((id) => known.find((series) => series.id === id)?.mangaId ?? id));
  }

  async chosenSeries(reader: Reader, { mangaIds }: Subscription): Promise<ChosenSeries[]> {
    const known = await this.sync.series.byMangaIds(reader, mangaIds);
    return mangaIds.map((manga_id) => ({
      manga_id,
      series_title: known.find(({ mangaId }) => mangaId === manga_id)?.seriesTitle ?? null,
    }));
  }

  /** These are no errors: a tag may be given later, and a job's series need not be registered. */
  async warnings(reader: Reader, subscription: Subscription): Promise<string[]> {
    const lists = subscription.tags.length > 0 ? await this.sync.series.tagLists(reader) : [];
    const inUse = new Set(lists.flatMap(({ tags }) => tags.map(tagKey)));
    const unusedTags = subscription.tags.filter((tag) => !inUse.has(tagKey(tag)));
    const unknown = (await this.chosenSeries(reader, subscription)).filter(({ series_title }) => series_title === null);
    return [
      ...unusedTags.map((tag) => `No series has the tag "${tag}" yet.`),
      ...unknown.map(({ manga_id }) => `No registered series has the id ${manga_id}.`),
    ];
  }
}
