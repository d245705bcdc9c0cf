import { setImmediate } from 'node:timers/promises';
import { BadRequestException, ConflictException, Injectable, type Type } from '@nestjs/common';
import { check } from '../api/validation.js';
import { groupBy } from '../common/lists.js';
import { Database } from '../database/database.js';
import { inChunks } from '../database/sql.js';
import type { Transaction } from '../database/transaction.js';
import { WriteScope } from '../database/write-scope.js';
import type { Author } from '../history/author.js';
import { History } from '../history/history.js';
import { type Series, SyncService, tagColumns, tagKey } from '../sync/index.js';
import {
  BulkChanges,
  type BulkEdit,
  type BulkEdited,
  BulkFilter,
  OWN_SETTINGS,
  type TagList,
} from './dto/bulk-edit.js';
import { MAX_TAGS } from './dto/series-fields.js';
import type { SeriesChanges } from './dto/series-input.js';
import { SeriesEditor } from './series-editor.js';
import { differenceMadeBy } from './series-settings.js';

const SERIES_PER_TRANSACTION = 50;

/** Gives many series the same settings. */
@Injectable()
export class BulkEditor {
  constructor(
    private readonly database: Database,
    private readonly editor: SeriesEditor,
    private readonly sync: SyncService,
    private readonly history: History,
  ) {}

  async edit(request: BulkEdit, sender: Author): Promise<BulkEdited> {
    const changes = readChanges(request.changes);
    const mangaIds = await this.mangaIdsOf(readPart('filter', BulkFilter, request.filter));
    const author = request.dry_run
      ? null
      : this.history.bulk(sender, 'bulk.changed', 'Changed {count} series at once.', { changes });
    const outcome: BulkEdited = { updated: 0, matched: mangaIds.length, refused: [] };
    for (const some of inChunks(mangaIds, SERIES_PER_TRANSACTION)) {
      await this.database.write(
        async (tx) => {
          for (const series of await this.sync.series.byMangaIds(tx, some)) {
            try {
              if (await this.change(tx, series, changesFor(series, changes), author)) outcome.updated++;
            } catch (error) {
              if (!(error instanceof ConflictException)) throw error;
              outcome.refused.push({ id: series.id, series_title: series.seriesTitle, reason: error.message });
            }
          }
        },
        WriteScope.registry.and(WriteScope.series(...some)),
      );
      await setImmediate();
    }
    return outcome;
  }

  async tags(): Promise<TagList> {
    const lists = await this.sync.series.tagLists(this.database.read);
    const uses = lists.flatMap(({ tags, count }) => tags.map((tag) => ({ tag, count })));
    const tags = [...groupBy(uses, ({ tag }) => tagKey(tag)).values()].map((same) => ({
      tag: same[0].tag,
      series_count: same.reduce((sum, { count }) => sum + count, 0),
    }));
    return { tags: tags.sort((a, b) => a.tag.localeCompare(b.tag)) };
  }

  /** Says whether it makes a difference. Without an author, it is a dry run. */
  private async change(tx: Transaction, series: Series, input: SeriesChanges, author: Author | null): Promise<boolean> {
    if (!differenceMadeBy(input, series)) return false;
    await (author ? this.editor.change(tx, series, input, author) : this.editor.assertNoClash(tx, series, input));
    return true;
  }

  private async mangaIdsOf({ ids, ...filter }: BulkFilter): Promise<string[]> {
    const { read } = this.database;
    const matching = await this.sync.series.mangaIdsOf(read, {
      status: filter.status,
      sourceDomain: filter.source_domain,
      title: filter.title,
      tag: filter.tag,
      needsAttention: filter.needs_attention,
      autoSyncEnabled: filter.auto_sync_enabled,
    });
    if (!ids) return matching;
    const named = new Set(ids.map((id) => id.toLowerCase()));
    for (const some of inChunks(ids)) {
      for (const { mangaId } of await this.sync.series.byIds(read, some)) named.add(mangaId);
    }
    return matching.filter((mangaId) => named.has(mangaId));
  }
}

function readPart<Dto extends object>(name: string, dto: Type<Dto>, input: object): Dto {
  const { value, problem } = check(dto, input);
  if (problem !== undefined) throw new BadRequestException(`${name} has a fault. ${problem}`);
  return value;
}

function readChanges(input: object): BulkChanges {
  const own = ['manga_url', ...OWN_SETTINGS].find((name) => name in input);
  if (own) throw new BadRequestException(`changes cannot have ${own}, which differs from series to series.`);
  if (Object.keys(input).length === 0) throw new BadRequestException('changes must have at least one setting.');
  return readPart('changes', BulkChanges, input);
}

function changesFor(
  series: Series,
  { add_tags: added = [], remove_tags: removed = [], ...changes }: BulkChanges,
): SeriesChanges {
  const unwanted = removed.map(tagKey);
  const { tags } = tagColumns(
    [...(changes.tags ?? series.tags), ...added].filter((tag) => !unwanted.includes(tagKey(tag))),
  );
  if (tags.length > MAX_TAGS) throw new ConflictException(`It would have more than ${MAX_TAGS} tags.`);
  return { ...changes, tags };
}
